//! Text, Markdown and JSON.

use serde_json::json;

use super::{ADDITION, BREAK, EXPERIMENTAL_BREAK, REVISION, changes};
use crate::workspace::{SAMPLE, Workspace, assert_mentions};

const EDITS: &[(&str, &str)] = &[ADDITION, REVISION, EXPERIMENTAL_BREAK, BREAK];

#[test]
fn text_has_the_breaks_first() {
    let expected = "\
old: file cl.xml
new: file new.xml
1 breaking, 1 breaking in experimental extensions, 1 changed, 2 added. Semver bump: major.

Breaking
# CL_VERSION_1_2
!   CL_TANGLED: value -8, was -7

Breaking, in experimental extensions
# cl_ext_dye (experimental)
!   CL_LOOM_TAG: value 18 or 0x1100000000, was 17 or 0x1100000000

Changed
! cl_ext_dye (experimental): at revision 0.9.6, was 0.9.5

Added
+ cl_ext_withdrawn
+   CL_SPARE = 0x1002
";
    assert_eq!(Workspace::with_edits(EDITS).succeed("diff cl.xml new.xml"), expected);
}

#[test]
fn only_text_is_ever_coloured() {
    let workspace = Workspace::with_edits(EDITS);
    let forced = |format: &str| {
        let mut command = workspace.command(&format!("diff cl.xml new.xml --format {format}"));
        String::from_utf8(command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap().stdout).unwrap()
    };
    assert_mentions(&forced("text"), &["\x1b[32m+ cl_ext_withdrawn\x1b[0m\n"]);
    for format in ["markdown", "json"] {
        assert_eq!(forced(format), workspace.succeed(&format!("diff cl.xml new.xml --format {format}")));
    }
}

#[test]
fn markdown_has_a_block_for_each_section() {
    let expected = "\
## API changes

From ` file cl.xml ` to ` file new.xml `.

**0 breaking, 0 breaking in experimental extensions, 0 changed, 2 added. Semver bump: minor.**

### Added

```diff
+ cl_ext_withdrawn
+   CL_SPARE = 0x1002
```
";
    assert_eq!(Workspace::with_edits(&[ADDITION]).succeed("diff cl.xml new.xml --format markdown"), expected);
}

#[test]
fn text_from_a_file_name_or_a_listing_stays_text() {
    let workspace = Workspace::sample();
    let listing = workspace.read("generated/api.txt");
    workspace.write("generated/api.txt", listing + "Odd | struct | ```<b>@all\x1b[2J\r``` | CL_VERSION_1_2\n");
    workspace.write("``[a](b)`.xml", SAMPLE);
    workspace.commit("odd");
    let markdown = workspace.succeed("diff odd ``[a](b)`.xml --format markdown");
    let block = "\n````diff\n# CL_VERSION_1_2\n-   ```<b>@all\\u{1b}[2J\\r```  [Odd]\n````\n";
    assert_mentions(&markdown, &[" to ``` file ``[a](b)`.xml ```.\n", block]);
}

#[test]
fn json_keeps_its_shape() {
    let expected = json!({
        "format": 1,
        "old": "file cl.xml",
        "new": "file new.xml",
        "bump": "major",
        "changes": [{
            "name": "CL_TANGLED",
            "change": "changed",
            "breaking": true,
            "experimental": false,
            "kind": "constant",
            "origin": "CL_VERSION_1_2",
            "renamed_from": null,
            "renamed_to": null,
            "details": [{ "text": "value -8, was -7", "breaking": true }],
            "rust": [{
                "path": "sys::CL_TANGLED",
                "old": "const: ffi::c_int = -7",
                "new": "const: ffi::c_int = -8",
                "breaking": true,
            }],
        }],
    });
    assert_eq!(Workspace::with_edits(&[BREAK]).report(&["cl.xml", "new.xml"]), expected);
}

#[test]
fn a_rename_is_a_removal_and_an_addition() {
    let report = Workspace::with_edits(&[("CL_TANGLED", "CL_TWISTED")]).report(&["cl.xml", "new.xml"]);
    let fields = ["name", "change", "breaking", "renamed_from", "renamed_to"];
    let rows: Vec<_> = changes(&report).iter().map(|change| fields.map(|field| &change[field])).collect();
    let expected = json!([
        ["CL_TANGLED", "removed", true, null, "CL_TWISTED"],
        ["CL_TWISTED", "added", false, "CL_TANGLED", null]
    ]);
    assert_eq!(json!(rows), expected);
}
