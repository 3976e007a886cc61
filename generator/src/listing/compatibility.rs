//! Whether code that was written for one declaration works with another.

use super::Listing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// Only the spelling differs.
    Same,
    Compatible,
    Breaking,
}

/// Aliases that nest beyond this many words are compared by name.
const MAX_WORDS: usize = 10_000;

pub(super) fn judge(old: &str, new: &str, listings @ [_, current]: [&Listing; 2]) -> Verdict {
    if old == new {
        return Verdict::Same;
    }
    let (old, new) = (canonical(old, listings), canonical(new, listings));
    // Promotion turns a struct into an alias of its copy in the core.
    let leads_to = |alias: &str, definition: &str| {
        let target = alias.strip_prefix("type = ").and_then(|path| current.0.get(path));
        target.is_some_and(|target| canonical(&target.declaration, listings) == definition)
    };
    if old == new {
        Verdict::Same
    } else if old.strip_prefix("unsafe ") == Some(&new)
        || gains_traits(&old, &new)
        || leads_to(&new, &old)
        || leads_to(&old, &new)
    {
        Verdict::Compatible
    } else {
        Verdict::Breaking
    }
}

fn gains_traits(old: &str, new: &str) -> bool {
    let Some(((old_head, old), (new_head, new))) = old.split_once(": ").zip(new.split_once(": ")) else { return false };
    old_head.starts_with("object ")
        && old_head == new_head
        && old.split(" + ").all(|name| new.split(" + ").any(|it| it == name))
}

/// A declaration with its aliases expanded, and its parameters known by position.
///
/// Aliases mean what the new listing says, since that is what old code will be compiled against. So a changed alias
/// is reported on its own line alone.
fn canonical(declaration: &str, [old, new]: [&Listing; 2]) -> String {
    let mut pending: Vec<_> = words(declaration).into_iter().rev().collect();
    let (mut text, mut brackets, mut parameters) = (String::new(), Vec::new(), Vec::new());
    let mut budget = MAX_WORDS;
    while let Some(word) = pending.pop() {
        let aliased = new.0.get(word).or(old.0.get(word)).and_then(|line| line.declaration.strip_prefix("type = "));
        if let Some(aliased) = aliased.or(fixed_width(word)).map(words)
            && let Some(left) = budget.checked_sub(aliased.len().max(1))
        {
            budget = left;
            pending.extend(aliased.into_iter().rev());
            continue;
        }
        match word {
            "(" | "[" | "{" => brackets.push(word),
            ")" | "]" | "}" => _ = brackets.pop(),
            _ => {}
        }
        if let (Some(name), Some(&"(")) = (word.strip_suffix(':'), brackets.last()) {
            parameters.push(name);
        } else if let (Some(index), Some(&"{")) = (parameters.iter().position(|name| *name == word), brackets.first()) {
            text += &format!("${index}");
        } else {
            text += word;
        }
    }
    text
}

/// What C's types are on every target that has OpenCL.
fn fixed_width(word: &str) -> Option<&'static str> {
    match word {
        "ffi::c_uchar" => Some("u8"),
        "ffi::c_int" => Some("i32"),
        "ffi::c_uint" => Some("u32"),
        _ => None,
    }
}

/// Splits text into paths, names with their colon, and single other characters.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = text.find(|c: char| !c.is_alphanumeric() && !"_:#".contains(c)).unwrap_or(text.len());
        let (word, rest) = text.split_at(length.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}
