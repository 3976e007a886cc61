//! Gives each parameter of a command exactly one part to play.

use clad_registry::annotations::{self, Role};
use clad_registry::c::{CType, Declaration};

use super::catalog::Catalog;
use super::classes::Classes;
use super::{Result, invalid};
use crate::problem::Fault;

static PLAIN_VALUE: Role = Role::Value { ty: None, optional: false };

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    /// It has a role of its own.
    Lead(&'a Role),
    /// Another parameter's role names it, as its length for example.
    Support { of: &'a Declaration, role: &'a Role },
    /// A pointer that nothing explains.
    Unexplained,
}

/// The role that the command's annotation, or else a convention, gives a parameter.
pub(super) fn declared<'a>(
    catalog: &Catalog<'a>,
    command: Option<&'a annotations::Command>,
    parameter: &Declaration,
) -> Option<&'a Role> {
    let own = command.and_then(|command| command.parameters.get(&parameter.name));
    own.or_else(|| catalog.annotations.conventions.get(parameter))
}

/// The other parameters that a role explains.
fn supporters(role: &Role) -> Vec<&String> {
    match role {
        Role::Slice { len, lengths, .. } => [len].into_iter().chain(lengths).collect(),
        Role::Enumerate { len, count, .. } => vec![len, count],
        Role::Query { key, len, count } => vec![key, len, count],
        Role::QueryInput { len } | Role::WaitList { len } => vec![len],
        Role::Callback { user_data, .. } => user_data.iter().collect(),
        _ => Vec::new(),
    }
}

pub(super) fn assign<'a>(
    classes: &Classes<'a>,
    command: &'a annotations::Command,
    parameters: &'a [Declaration],
) -> Result<Vec<Part<'a>>> {
    let position = |name: &String| {
        let found = parameters.iter().position(|parameter| parameter.name == *name);
        found.ok_or_else(|| Fault::NoSuch(format!("parameter `{name}` in this command")))
    };
    command.parameters.keys().try_for_each(|name| position(name).map(drop))?;

    let mut parts = vec![Part::Unexplained; parameters.len()];
    for (index, parameter) in parameters.iter().enumerate() {
        let Some(role) = declared(classes.catalog, Some(command), parameter) else { continue };
        let supporters = match supporters(role).into_iter().map(position).collect::<Result<Vec<_>>>() {
            // A convention applies only where the command has all of its parameters.
            Err(_) if !command.parameters.contains_key(&parameter.name) => continue,
            found => found?,
        };
        let supporting = supporters.into_iter().map(|index| (index, Part::Support { of: parameter, role }));
        for (index, part) in supporting.chain([(index, Part::Lead(role))]) {
            match (parts[index], part) {
                (Part::Unexplained, _) => parts[index] = part,
                (Part::Support { role: first, .. }, Part::Support { role: second, .. }) if share_len(first, second) => {
                }
                _ => return invalid(format!("`{}` has two roles", parameters[index].name)),
            }
        }
    }
    for (part, parameter) in parts.iter_mut().zip(parameters) {
        if matches!(part, Part::Unexplained) && is_plain(classes, &parameter.ty) {
            *part = Part::Lead(&PLAIN_VALUE);
        }
    }
    Ok(parts)
}

/// Checks that what a role names exists wherever its command does.
pub(super) fn check_reach(classes: &Classes, command: &str, role: &Role) -> Result<()> {
    let constants = match role {
        Role::Value { ty: Some(ty), .. } | Role::Ref { ty: Some(ty), .. } | Role::Slice { ty: Some(ty), .. } => {
            return classes.check_reach(command, ty);
        }
        Role::Fixed { value: name } | Role::Properties { platform_key: Some(name), .. } => std::slice::from_ref(name),
        Role::Enumerate { empty_on, .. } => empty_on,
        _ => &[],
    };
    classes.catalog.check_reach(command, constants.iter().map(String::as_str))
}

fn share_len(first: &Role, second: &Role) -> bool {
    matches!((first, second), (Role::Slice { len: first, .. }, Role::Slice { len: second, .. }) if first == second)
}

/// Whether a value of this type explains itself.
pub(super) fn is_plain(classes: &Classes, ty: &CType) -> bool {
    classes.object(ty).is_some() || !classes.catalog.holds_pointers(ty)
}
