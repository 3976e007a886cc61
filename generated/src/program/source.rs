//! Programs from OpenCL C.

use std::fs;
use std::path::Path;

use super::log;
use crate::types::Version;
use crate::{Context, Error, ErrorKind, Program, Result};

impl Context {
    /// Builds OpenCL C source for all of the context's devices. [`Program::builder`] takes options and files.
    ///
    /// ```no_run
    /// # let context = clad::Queue::best()?.context()?;
    /// let program = context.build("kernel void clear(global int *x) { x[get_global_id(0)] = 0; }")?;
    /// # Ok::<(), clad::Error>(())
    /// ```
    #[inline]
    #[doc(alias("clBuildProgram", "clCreateProgramWithSource"))]
    pub fn build(&self, source: &str) -> Result<Program> {
        build(self, &clean("the source", source)?, "")
    }
}

impl Program {
    /// Starts a program from several sources or files, or with options or headers.
    #[inline]
    pub fn builder<'a>() -> ProgramBuilder<'a> {
        ProgramBuilder::default()
    }
}

/// The sources and options of a [`Program`]. [`Program::builder`] makes one.
///
/// Sources and files are joined in order, into one translation unit. Logs count the lines of each from 1, and name it
/// by its path or as `source 2`. A byte-order mark and CRLF line ends change nothing.
///
/// ```no_run
/// # let context = clad::Queue::best()?.context()?;
/// let builder = clad::Program::builder().source("typedef float real;").file("kernels/blur.cl");
/// let program = builder.options("-D RADIUS=3").build(&context)?;
/// # Ok::<(), clad::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ProgramBuilder<'a> {
    parts: Vec<Part<'a>>,
    headers: Vec<(&'a str, &'a str)>,
    options: String,
}

#[derive(Clone, Debug)]
enum Part<'a> {
    Text(&'a str),
    File(Box<Path>),
}

impl<'a> ProgramBuilder<'a> {
    /// Adds source text.
    #[inline]
    pub fn source(mut self, source: &'a str) -> Self {
        self.parts.push(Part::Text(source));
        self
    }

    /// Adds a file of UTF-8 text, which is read when the program is made. Its folder is not searched for headers
    /// unless an `-I` option names it.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.parts.push(Part::File(path.as_ref().into()));
        self
    }

    /// Makes `#include "name"` give `source`. Needs OpenCL 1.2.
    #[inline]
    pub fn header(mut self, name: &'a str, source: &'a str) -> Self {
        self.headers.push((name, source));
        self
    }

    /// Adds compiler options, such as `-D N=4 -cl-std=CL3.0`. From OpenCL 1.2, `-cl-kernel-arg-info` is always among
    /// them, so that kernels' signatures can be checked.
    #[inline]
    pub fn options(mut self, options: &str) -> Self {
        self.options.extend([" ", options]);
        self
    }

    /// Builds an executable for all of the context's devices.
    #[inline]
    pub fn build(&self, context: &Context) -> Result<Program> {
        if self.headers.is_empty() {
            let joined = self.joined()?;
            build(context, &joined, &self.options).map_err(|error| self.with_places(&joined, error))
        } else {
            // Only a separate compilation takes headers.
            context.link(&[&self.compile(context)?], "")
        }
    }

    /// Compiles for all of the context's devices, giving an input for [`Context::link`]. Needs OpenCL 1.2.
    #[inline]
    #[doc(alias = "clCompileProgram")]
    pub fn compile(&self, context: &Context) -> Result<Program> {
        let joined = self.joined()?;
        let program = context.create_program_with_source(&[&joined])?;
        let (mut names, mut headers) = (Vec::new(), Vec::new());
        for &(name, source) in &self.headers {
            names.push(name);
            // Drivers refuse an empty source.
            headers.push(context.create_program_with_source(&[&clean(name, source)?, "\n"])?);
        }
        let headers: Vec<_> = headers.iter().collect();
        program
            .compile(&[], Some(&all_options(context, &self.options)), &headers, &names)
            .map_err(|error| self.with_places(&joined, error))?;
        Ok(program)
    }

    #[inline]
    fn joined(&self) -> Result<String> {
        if self.parts.is_empty() {
            return Err(Error::invalid_argument(CREATE, format_args!("no source or file was given")));
        }
        let mut joined = String::new();
        for (index, part) in self.parts.iter().enumerate() {
            let (name, text) = match part {
                Part::Text(text) => (format!("source {}", index + 1), *text),
                Part::File(path) => (path.display().to_string(), &*read(path)?),
            };
            if self.parts.len() == 1 {
                // Oclgrind's logs would count a `#line`, and not obey it.
                return clean(&name, text);
            }
            let literal = name.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
            // The second line break is for a part that ends in a backslash.
            joined.extend([log::PART_START, &literal, "\"\n", &clean(&name, text)?, "\n\n"]);
        }
        Ok(joined)
    }

    /// Makes the logs name the parts where no `#line` did.
    #[inline]
    fn with_places(&self, joined: &str, mut error: Error) -> Error {
        let ErrorKind::Build { logs, .. } = error.kind_mut() else { return error };
        for log in logs {
            match &self.parts[..] {
                [Part::File(path)] => log.text = format!("In {}:\n{}", path.display(), log.text),
                [_] => {}
                _ => log.text = log::renumbered(&log.text, joined),
            }
        }
        error
    }
}

const CREATE: &str = "clCreateProgramWithSource";

#[inline]
fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path)
        .map_err(|error| Error::new(ErrorKind::Io { action: format!("read {}", path.display()), error }))
}

/// The text without what editors add to it. Drivers would silently stop at a NUL.
#[inline]
fn clean(name: &str, text: &str) -> Result<String> {
    match text.find('\0') {
        Some(at) => Err(Error::invalid_argument(CREATE, format_args!("{name} has a NUL at byte {at}"))),
        None => Ok(text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n")),
    }
}

#[inline]
fn all_options(context: &Context, options: &str) -> String {
    format!("{}{options}", if context.supports(Version::V1_2) { "-cl-kernel-arg-info" } else { "" })
}

#[inline]
fn build(context: &Context, source: &str, options: &str) -> Result<Program> {
    let program = context.create_program_with_source(&[source])?;
    match program.build(&[], Some(&all_options(context, options))) {
        // NVIDIA's assembler rejects the details of a kernel that has no parameters.
        Err(error) if error.to_string().contains("ptxas application") => program.build(&[], Some(options))?,
        built => built?,
    }
    Ok(program)
}
