//! Asks a C compiler which statements about Khronos's headers are true, without running anything.

use std::collections::BTreeSet;
use std::process::{Command, Output};
use std::{env, fs};

pub(crate) struct Headers {
    /// Every word of the preprocessed headers.
    words: BTreeSet<String>,
}

impl Headers {
    pub(crate) fn read() -> Self {
        let checked = compile("", &["-fsyntax-only"]);
        assert!(checked.status.success(), "the headers do not compile:\n{}", String::from_utf8_lossy(&checked.stderr));
        let text = compile("", &["-E", "-dD", "-P"]).stdout;
        Self { words: words(&String::from_utf8_lossy(&text)).map(String::from).collect() }
    }

    /// Returns whether each C constant expression compiles and is true.
    pub(crate) fn evaluate<'a>(&self, conditions: impl IntoIterator<Item = &'a str>) -> Vec<bool> {
        // The last line shows that the compiler reached the end, and that its diagnostics are understood.
        let conditions = conditions.into_iter().map(|it| if self.has_names_of(it) { it } else { "0" }).chain(["0"]);
        let lines: Vec<_> = conditions.map(|condition| format!("_Static_assert({condition}, \"\");\n")).collect();
        let output = compile(&format!("#line 1 \"claim\"\n{}", lines.concat()), &["-fsyntax-only"]);

        let diagnostics = String::from_utf8_lossy(&output.stderr);
        let line_number = |line: &str| line.strip_prefix("claim:")?.split(':').next()?.parse().ok();
        let failed: BTreeSet<usize> = diagnostics.lines().filter_map(line_number).collect();
        assert!(failed.contains(&lines.len()), "the C compiler stopped early:\n{diagnostics}");
        (1..lines.len()).map(|line| !failed.contains(&line)).collect()
    }

    /// gcc would reject an unknown OpenCL name too, but only after a slow search for a spelling to suggest.
    fn has_names_of(&self, condition: &str) -> bool {
        words(condition)
            .filter(|word| word.starts_with("CL_") || word.starts_with("cl"))
            .all(|it| self.words.contains(it))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

fn compile(source: &str, mode: &[&str]) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("claims.c"), [include_str!("prelude.h"), source].concat()).unwrap();

    let compiler = env::var("CLAD_ABI_CC").unwrap_or("gcc".into());
    let mut arguments = compiler.split_whitespace();
    Command::new(arguments.next().expect("CLAD_ABI_CC is empty"))
        .args(arguments)
        // A cross-compiler finds the OpenCL headers there, after all of its own.
        .args(["-idirafter", "/usr/include"])
        .args(["-w", "-ftrack-macro-expansion=0", "-fno-diagnostics-show-caret"])
        .args(mode)
        .arg(scratch.path().join("claims.c"))
        .output()
        .unwrap_or_else(|error| panic!("cannot run {compiler}: {error}"))
}
