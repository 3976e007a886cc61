//! Compares the types of arguments with what the kernel says of its own parameters.

use std::any::{self, TypeId};
use std::fmt;

use crate::info::{KernelArgInfo, KernelInfo};
use crate::types::{KernelArgAddressQualifier as Space, KernelArgTypeQualifier, Status, Version};
use crate::{Error, Kernel, Result, vector};

/// The numbers of OpenCL C, with their sizes.
const SCALARS: [(&str, usize); 11] = [
    ("char", 1),
    ("uchar", 1),
    ("short", 2),
    ("ushort", 2),
    ("half", 2),
    ("int", 4),
    ("uint", 4),
    ("float", 4),
    ("long", 8),
    ("ulong", 8),
    ("double", 8),
];

/// What an argument is.
#[derive(Clone, Copy)]
pub enum Kind {
    Value(Element),
    /// A pointer to global or constant memory.
    Global(Element),
    Local(Element),
    Pipe(Element),
    /// An image or a sampler: its Rust name, and the types of OpenCL C that it fits.
    Opaque(&'static str, &'static [&'static str]),
}

/// A Rust type of plain data.
#[derive(Clone, Copy)]
pub struct Element {
    name: &'static str,
    size: usize,
    /// The scalar and the lanes that it is in OpenCL C, if it is a number or a vector.
    known: Option<(&'static str, usize)>,
}

impl Element {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { name: any::type_name::<T>(), size: size_of::<T>(), known: vector::kernel_type(TypeId::of::<T>()) }
    }

    /// A struct or a typedef fits anything, since the driver tells only its name.
    fn fits(self, parameter: &Parameter) -> bool {
        let Some((scalar, lanes, size)) = parameter.number else { return true };
        match self.known {
            Some(("ushort", own_lanes)) if scalar == "half" => own_lanes == lanes,
            Some(known) => known == (scalar, lanes),
            None => self.size == size,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(element) => write!(f, "`{}`", element.name),
            Self::Global(element) => write!(f, "device memory of `{}`", element.name),
            Self::Local(element) => write!(f, "`Local<{}>`", element.name),
            Self::Pipe(element) => write!(f, "`Pipe<{}>`", element.name),
            Self::Opaque(name, _) => write!(f, "`{name}`"),
        }
    }
}

/// What a kernel says of its parameters.
pub struct Signature {
    pub(super) kernel: String,
    count: usize,
    /// Empty if the driver kept no details, as for binaries and before OpenCL 1.2.
    parameters: Vec<Parameter>,
}

struct Parameter {
    name: String,
    type_name: String,
    space: Space,
    is_pipe: bool,
    /// The scalar, the lanes and the size, if it is a number or a vector, or points to one.
    number: Option<(&'static str, usize, usize)>,
}

impl Signature {
    pub(super) fn of(kernel: &Kernel) -> Result<Self> {
        let (name, count) = (kernel.info(KernelInfo::FUNCTION_NAME)?, kernel.info(KernelInfo::NUM_ARGS)?);
        let mut signature = Self { kernel: name, count: count as usize, parameters: Vec::new() };
        for index in 0..if kernel.supports(Version::V1_2) { count } else { 0 } {
            match Parameter::of(kernel, index) {
                Ok(parameter) => signature.parameters.push(parameter),
                Err(error) if error.status() == Some(Status::KERNEL_ARG_INFO_NOT_AVAILABLE) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(signature)
    }

    pub(super) fn check(&self, kinds: &mut dyn ExactSizeIterator<Item = Kind>) -> Result<()> {
        let Self { kernel, count, .. } = self;
        let refuse = |reason: fmt::Arguments<'_>| Err(Error::invalid_argument("kernel", reason));
        if kinds.len() != *count {
            return refuse(format_args!("`{kernel}` takes {count} arguments, but is given {}", kinds.len()));
        }
        for (index, (parameter, kind)) in self.parameters.iter().zip(kinds).enumerate() {
            if !parameter.takes(kind) {
                let name = &parameter.name;
                return refuse(format_args!(
                    "argument {index} (`{name}`) of `{kernel}` is `{parameter}`, but is given {kind}"
                ));
            }
        }
        Ok(())
    }
}

impl Parameter {
    fn of(kernel: &Kernel, index: u32) -> Result<Self> {
        let type_name = kernel.arg_info(index, KernelArgInfo::TYPE_NAME)?;
        Ok(Self {
            name: kernel.arg_info(index, KernelArgInfo::NAME)?,
            space: kernel.arg_info(index, KernelArgInfo::ADDRESS_QUALIFIER)?,
            is_pipe: kernel.arg_info(index, KernelArgInfo::TYPE_QUALIFIER)?.contains(KernelArgTypeQualifier::PIPE),
            number: number(type_name.strip_suffix('*').unwrap_or(&type_name)),
            type_name,
        })
    }

    fn takes(&self, kind: Kind) -> bool {
        let is_pointer = self.type_name.ends_with('*');
        match kind {
            Kind::Value(element) => self.space == Space::PRIVATE && self.type_name != "sampler_t" && element.fits(self),
            Kind::Global(element) => {
                (self.space == Space::GLOBAL || self.space == Space::CONSTANT)
                    && !self.is_pipe
                    && (is_pointer || !self.type_name.starts_with("image"))
                    && element.fits(self)
            }
            Kind::Local(element) => self.space == Space::LOCAL && element.fits(self),
            Kind::Pipe(element) => self.is_pipe && element.fits(self),
            Kind::Opaque(_, types) => types.contains(&self.type_name.as_str()),
        }
    }
}

fn number(type_name: &str) -> Option<(&'static str, usize, usize)> {
    SCALARS.iter().find_map(|&(scalar, size)| {
        let lanes = match type_name.strip_prefix(scalar)? {
            "" => 1,
            lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse().ok()?,
            _ => return None,
        };
        Some((scalar, lanes, size * usize::next_power_of_two(lanes)))
    })
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let qualifier = match self.space {
            _ if self.is_pipe => "pipe ",
            _ if !self.type_name.ends_with('*') => "",
            Space::GLOBAL => "global ",
            Space::CONSTANT => "constant ",
            Space::LOCAL => "local ",
            _ => "",
        };
        write!(f, "{qualifier}{}", self.type_name)
    }
}
