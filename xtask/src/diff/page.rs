//! The report as a page to read, in text or in Markdown. Both show the same lines.

use std::fmt;

use anstyle::{AnsiColor, Style};
use clad_generator::listing::{self, DEPRECATED};
use clad_registry::diff::Action;

use super::report::{Entry, Report, Section};

impl Report {
    /// The text, with the escape sequences that colour it.
    pub(super) fn coloured_text(&self) -> String {
        let bold = Style::new().bold();
        let mut text =
            format!("old: {}\nnew: {}\n{bold}{}{bold:#}\n", printable(&self.old), printable(&self.new), self.summary());
        for (title, lines) in self.sections() {
            text += &format!("\n{bold}{title}{bold:#}\n");
            for line in lines {
                let colour = colour(&line);
                text += &format!("{colour}{line}{colour:#}\n");
            }
        }
        text
    }

    /// All that comes from a registry or a file name is inside code, where Markdown gives it no meaning.
    pub(super) fn markdown(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|label| {
            let ticks = fence(label, 1);
            format!("{ticks} {} {ticks}", printable(label))
        });
        let mut text = format!("## API changes\n\nFrom {old} to {new}.\n\n**{}**\n", self.summary());
        for (title, lines) in self.sections() {
            let body = lines.join("\n");
            let ticks = fence(&body, 3);
            text += &format!("\n### {title}\n\n{ticks}diff\n{body}\n{ticks}\n");
        }
        text
    }

    /// The title and the lines of each section that has any.
    fn sections(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        let titles = ["Breaking", "Breaking, in experimental extensions", "Changed", "Added"];
        let lines = Section::ALL.map(|section| {
            let entries: Vec<_> = self.section(section).collect();
            let origins = entries.chunk_by(|a, b| a.origin == b.origin);
            origins.flat_map(origin_lines).map(|line| printable(&line)).collect::<Vec<_>>()
        });
        titles.into_iter().zip(lines).filter(|(_, lines)| !lines.is_empty())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        anstream::adapter::strip_str(&self.coloured_text()).fmt(f)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lines().iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
    }
}

fn origin_lines(entries: &[&Entry]) -> Vec<String> {
    let first = entries[0];
    let experimental = if first.experimental { " (experimental)" } else { "" };
    let heading = format!("# {}{experimental}", first.origin.as_deref().unwrap_or("no version or extension"));
    // The entry of a version or an extension can stand for its heading.
    let heading = (first.origin.as_ref() != Some(&first.name)).then_some(heading);
    heading.into_iter().chain(entries.iter().flat_map(|entry| entry.lines())).collect()
}

impl Entry {
    fn lines(&self) -> Vec<String> {
        let is_origin = self.origin.as_ref() == Some(&self.name);
        let (marker, rename) = match self.action {
            Action::Added => ('+', "renamed from"),
            Action::Removed => ('-', "renamed to"),
            Action::Changed => ('!', ""),
        };
        let mut head = format!("{marker} {}{}", if is_origin { "" } else { "  " }, self.name);
        head.extend(self.value.as_ref().map(|value| format!("{}{value}", if is_origin { ", " } else { " = " })));
        head.extend((is_origin && self.experimental).then_some(" (experimental)"));
        let rename = self.counterpart.as_ref().map(|name| format!("{rename} {name}"));
        let mut notes: Vec<_> = rename.into_iter().chain(self.details.iter().map(|it| it.text.clone())).collect();
        let shown: Vec<_> = self.rust.iter().filter(|line| self.is_news(line)).collect();
        let mut rust = Vec::new();
        if self.action == Action::Changed || shown.iter().any(|line| line.old.is_some() && line.new.is_some()) {
            rust.extend(shown.into_iter().flat_map(declarations));
        } else if !shown.is_empty() && !is_origin {
            head += &format!("  [{}]", shown.into_iter().map(brief).collect::<Vec<_>>().join(", "));
        }
        if notes.len() == 1 && head.len() + notes[0].len() < 118 {
            head += &format!(": {}", notes.remove(0));
        }
        [head].into_iter().chain(notes.iter().map(|note| format!("      {note}"))).chain(rust).collect()
    }

    /// A Rust line is worth reading only if the change in C does not imply it, and `clad::sys` mirrors C.
    fn is_news(&self, line: &listing::Change) -> bool {
        let Some(breaks_c) = self.breaks_c else { return true };
        let [old, new] = [&line.old, &line.new].map(|side| side.as_ref().map(|it| it.trim_end_matches(DEPRECATED)));
        (line.breaking && !breaks_c) || (!line.path.starts_with("sys::") && old != new)
    }
}

fn declarations(line: &listing::Change) -> Vec<String> {
    match (&line.old, &line.new) {
        (Some(old), Some(new)) => vec![format!("-     {} | {old}", line.path), format!("+     {} | {new}", line.path)],
        (Some(_), None) => vec![format!("-     {}", brief(line))],
        (None, _) => vec![format!("+     {}", brief(line))],
    }
}

/// The path of an item that comes or goes, with what its C name does not tell: a query's type, or that it is unsafe.
fn brief(line: &listing::Change) -> String {
    let declaration = line.new.as_deref().or(line.old.as_deref()).unwrap_or_default();
    let query = declaration.strip_prefix("const: ").and_then(|ty| ty.split_once('<')?.1.strip_suffix('>'));
    let unsafety = if declaration.starts_with("unsafe ") { "unsafe " } else { "" };
    format!("{unsafety}{}{}", line.path, query.map(|ty| format!(": {ty}")).unwrap_or_default())
}

fn colour(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('!') => AnsiColor::Yellow.on_default(),
        Some('#') => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}

/// Escapes what would start a line or command a terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// More backquotes than the text has in a row.
fn fence(text: &str, minimum: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(minimum, usize::max))
}
