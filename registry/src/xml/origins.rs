//! Reads `<feature>` and `<extension>`: the versions and extensions that items come from.

use super::tree::Element;
use crate::Diagnostic;
use crate::diagnostic::{Report, excerpt};
use crate::model::Extension;
use crate::resolve::Draft;

/// Returns the elements of the versions and extensions that it adds, in the order of an item's origins.
pub(super) fn read<'a>(
    root: &'a Element,
    draft: &mut Draft,
    report: &mut Report,
) -> Result<Vec<&'a Element>, Diagnostic> {
    let features: Vec<_> = root.all("feature").filter(|feature| lists_opencl(feature, "api")).collect();
    if features.is_empty() {
        return Err(not_opencl(root, report));
    }
    let mut origins = Vec::new();
    for element in features {
        let number = element.get("number").unwrap_or_default().parse();
        if draft.versions.get(element.name()).is_some_and(|version| number.as_ref() == Ok(version)) {
            // One release spreads a version over two elements.
            origins.push(element);
        } else if let Some(version) = admit(element, number, draft, report) {
            draft.versions.insert(element.name().to_owned(), version);
            origins.push(element);
        }
    }
    let extensions = root.all("extensions").flat_map(|extensions| extensions.all("extension"));
    for element in extensions.filter(|extension| lists_opencl(extension, "supported")) {
        if let Some(extension) = admit(element, extension(element), draft, report) {
            draft.extensions.insert(element.name().to_owned(), extension);
            origins.push(element);
        }
    }
    origins.sort_by_cached_key(|origin| draft.rank(origin.name()));
    Ok(origins)
}

fn lists_opencl(element: &Element, attribute: &str) -> bool {
    element.get(attribute).is_none_or(|apis| apis.split([',', '|']).any(|api| api.trim() == "opencl"))
}

fn not_opencl(root: &Element, report: &Report) -> Diagnostic {
    let (line, cause) = match root.all("feature").find_map(|feature| Some((feature.line, feature.get("api")?))) {
        Some((line, api)) => (line, format!("its features are for {}", excerpt(api))),
        None => (root.line, "it has no <feature>".into()),
    };
    report.error(line, format!("this is not the OpenCL registry: {cause}"))
}

fn admit<T>(element: &Element, read: Result<T, String>, draft: &mut Draft, report: &mut Report) -> Option<T> {
    let origin = read.map_err(|cause| report.defect(element.line, element.name(), cause)).ok()?;
    draft.claim_origin(element.name(), element.line, report).then_some(origin)
}

fn extension(element: &Element) -> Result<Extension, String> {
    let text = |attribute| element.get(attribute).filter(|text| !text.is_empty()).map(str::to_owned);
    Ok(Extension {
        revision: element.get("revision").map(str::parse).transpose()?,
        experimental: element.get("experimental").or(element.get("provisional")) == Some("true"),
        // In the older `requires` a comma means "and". In `depends` it means "or".
        depends: text("depends").or_else(|| text("requires").map(|list| list.replace(',', "+"))),
        promoted_to: text("promotedto"),
        obsoleted_by: text("obsoletedby"),
    })
}
