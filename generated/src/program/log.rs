//! Corrects the logs of compilers that ignore `#line`.

/// What precedes the quoted name of each part of a joined source.
pub(super) const PART_START: &str = "#line 1 \"";

/// What NVIDIA's compiler and Oclgrind's call the whole source.
const WHOLE_SOURCE: [&str; 2] = ["<kernel>:", "input.cl:"];

/// The log with each place in `joined` turned into a place in one of its parts.
#[inline]
pub(super) fn renumbered(log: &str, joined: &str) -> String {
    let in_part = |message: &str| {
        let (line, rest) = WHOLE_SOURCE.iter().find_map(|name| message.strip_prefix(name))?.split_once(':')?;
        let line: usize = line.parse().ok()?;
        let starts = joined.lines().zip(1..line).filter_map(|(text, at)| Some((text.strip_prefix(PART_START)?, at)));
        let (name, start) = starts.last()?;
        Some(format!("{}:{}:{rest}", name.trim_end_matches('"'), line - start))
    };
    log.split_inclusive('\n').map(|message| in_part(message).unwrap_or_else(|| message.to_owned())).collect()
}
