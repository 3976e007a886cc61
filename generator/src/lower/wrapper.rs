//! The wrapper of one command: its owner, its name, how it is invoked and whether it is safe.

use clad_registry::annotations::{self, Capabilities, Lock, Role};
use clad_registry::c::{CType, Declaration, Primitive};
use clad_registry::model::{Command, Item};

use super::arguments::{Parameters, pointee};
use super::classes::Classes;
use super::roles::{self, Part};
use super::{Result, about, fit, invalid, names, raw};
use crate::plan::{
    About, Argument, Conversion, Elements, Invocation, Method, Name, Parent, Passing, Receiver, Slot, Ty,
};

/// The value of `on` for a command that belongs to no object.
const LIBRARY: &str = "library";

/// The object that has build logs.
const PROGRAM: &str = "cl_program";

const UNREVIEWED: &str = "Nobody has annotated this command as safe. Follow every rule of its specification.";

pub(super) enum Wrapped {
    Methods(Vec<Method>),
    /// The lines that an annotation must still have.
    Lacking(Vec<String>),
}

pub(super) fn wrap(
    classes: &Classes,
    c_name: &str,
    item: &Item<Command>,
    annotation: &annotations::Command,
) -> Result<Wrapped> {
    if annotation.exclude.is_some() {
        return Ok(Wrapped::Methods(Vec::new()));
    }
    let declarations = &item.definition.signature.parameters;
    let parts: Vec<_> = declarations.iter().zip(roles::assign(classes, annotation, declarations)?).collect();
    let wrapper = |with_callback| Wrapper {
        c_name,
        item,
        annotation,
        parameters: Parameters { classes, parts: parts.clone(), with_callback },
    };
    let plain = wrapper(false);
    let lacking = plain.lacking();
    if !lacking.is_empty() {
        return Ok(Wrapped::Lacking(lacking));
    }
    let with_callback = plain.has_optional_callback().then(|| wrapper(true).method());
    [plain.method()].into_iter().chain(with_callback).collect::<Result<_>>().map(Wrapped::Methods)
}

/// Queries of a new object can hand out any object that it was made from.
fn parents(invocation: &Invocation, arguments: &[Argument]) -> Vec<Parent> {
    let creates = matches!(invocation, Invocation::Creation { .. } | Invocation::Enumeration { owned: true, .. });
    let parents = arguments.iter().filter(|_| creates).filter_map(|Argument { name, passing, .. }| match passing {
        Passing::Receiver => Some(Parent::Receiver),
        Passing::Value(Conversion::Object) => Some(Parent::Object(name.clone())),
        Passing::Slice { elements: Elements::Objects, .. } => Some(Parent::Objects(name.clone())),
        _ => None,
    });
    parents.collect()
}

struct Wrapper<'a> {
    c_name: &'a str,
    item: &'a Item<Command>,
    annotation: &'a annotations::Command,
    parameters: Parameters<'a>,
}

/// The object that a command is a method of.
struct Owner<'a> {
    name: Name,
    object: Option<&'a annotations::Object>,
    /// The parameter that is the object, or a slice of such objects.
    parameter: Option<usize>,
}

impl<'a> Wrapper<'a> {
    fn has_role(&self, wanted: impl Fn(&Role) -> bool) -> bool {
        self.parameters.roles().any(|(_, role)| wanted(role))
    }

    fn has_optional_callback(&self) -> bool {
        self.has_role(|role| matches!(role, Role::Callback { optional: true, .. }))
    }

    /// What an annotation must still say, if anything. A guessed wrapper would be a memory bug.
    fn lacking(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.annotation.on.is_none() && self.annotation.receiver.is_none() && self.owner().is_err() {
            lines.push(format!("on = \"\" # a handle type or \"{LIBRARY}\"; or name a parameter as `receiver`"));
        }
        let returns = &self.item.definition.signature.returns;
        if !roles::is_plain(self.parameters.classes, returns) && !matches!(returns, CType::Pointer { .. }) {
            lines.push(format!("# It returns a `{returns}`, which needs an entry in `objects`."));
        }
        let unexplained = self.parameters.parts.iter().filter(|(_, part)| matches!(part, Part::Unexplained));
        lines.extend(unexplained.map(|(c, _)| format!("parameters.{} = {{ role = \"\" }} # {}", c.name, c.ty)));
        lines
    }

    fn owner(&self) -> Result<Owner<'a>> {
        let Parameters { classes, parts, .. } = &self.parameters;
        let (ty, parameter) = match (self.annotation.on.as_deref(), &self.annotation.receiver) {
            (Some(LIBRARY), None) => return Ok(Owner { name: Name::new("Library"), object: None, parameter: None }),
            (Some(handle), None) => (CType::Named(handle.to_owned()), None),
            (Some(_), Some(_)) => return invalid("`on` and `receiver` exclude each other"),
            (None, receiver) => {
                let index = parts.iter().position(|(c, _)| receiver.as_ref().is_none_or(|name| c.name == *name));
                match index.map(|index| parts[index]) {
                    Some((c, Part::Lead(Role::Value { optional: false, .. }))) => (c.ty.clone(), index),
                    Some((c, Part::Lead(Role::Slice { ty, .. }))) => (pointee(c, ty)?.clone(), index),
                    _ => return invalid("its receiver must be an object or a slice of objects"),
                }
            }
        };
        match (classes.object(&ty), classes.class_of(&ty)) {
            (Some(object), Some((_, name))) => Ok(Owner { name, object: Some(object), parameter }),
            _ => invalid(format!("`{ty}` has no entry in `objects`, so it cannot have methods")),
        }
    }

    fn method(&self) -> Result<Method> {
        let catalog = self.parameters.classes.catalog;
        let owner = self.owner()?;
        let mut arguments = self.parameters.arguments()?;
        let mut about = catalog.about(self.c_name, self.item);
        let receiver = self.receiver(&owner, &mut arguments, &about)?;
        let (invocation, returned) = self.invocation()?;
        let mut outputs: Vec<_> =
            returned.into_iter().chain(arguments.iter().filter_map(|a| a.output.clone())).collect();
        self.check(&owner, &receiver)?;

        let usual_name = || {
            let word = owner.object.and_then(|object| object.word.as_ref());
            names::method(self.c_name, word, receiver == Receiver::Enqueue)
        };
        let suffix = if self.parameters.with_callback { "_with_callback" } else { "" };
        let name = Name::new(&(self.annotation.rename.clone().unwrap_or_else(usual_name) + suffix));
        about = about.typed(name, self.annotation.doc.as_ref());
        let also_needs = self.item.definition.needs_version;
        about.docs.extend(also_needs.map(|version| format!("It needs {} as well.", about::version_title(version))));
        let safety = self.safety()?;
        fit::check(&self.parameters)?;
        about.docs.extend(safety.iter().flatten().cloned());

        Ok(Method {
            safe: safety.is_none(),
            owner: owner.name,
            receiver,
            slot: Slot { table: about.origin.module.clone(), command: Name::new(self.c_name) },
            lock: self.annotation.lock,
            guard: self.annotation.guard.as_deref().filter(|_| !self.parameters.with_callback).map(Name::new),
            parents: parents(&invocation, &arguments),
            arguments,
            invocation,
            output: if outputs.len() == 1 { outputs.remove(0) } else { Ty::Tuple(outputs) },
            about,
        })
    }

    /// Checks that the annotation names nothing experimental in a stable command, and suits the receiver.
    fn check(&self, owner: &Owner, receiver: &Receiver) -> Result<()> {
        let classes = self.parameters.classes;
        classes.catalog.check_reach(self.c_name, self.annotation.on.as_deref())?;
        self.parameters.roles().try_for_each(|(_, role)| roles::check_reach(classes, self.c_name, role))?;
        if self.annotation.lock == Some(Lock::Receiver) && matches!(receiver, Receiver::Library | Receiver::FirstOf(_))
        {
            return invalid("its `lock` needs one object as its receiver");
        }
        let returns = &self.item.definition.signature.returns;
        let returned = classes.object(returns).and(classes.class_of(returns)).map(|(_, name)| name);
        let built = returned.or((*receiver == Receiver::Object).then(|| owner.name.clone()));
        match classes.class_of(&CType::Named(PROGRAM.to_owned())) {
            Some((_, program)) if self.annotation.build_logs && built.as_ref() != Some(&program) => {
                invalid("`build_logs` needs a program that it acts on or returns")
            }
            _ => Ok(()),
        }
    }

    /// Decides what `self` is, and takes it out of the method's parameters.
    fn receiver(&self, owner: &Owner, arguments: &mut [Argument], about: &About) -> Result<Receiver> {
        let waits = self.has_role(|role| matches!(role, Role::WaitList { .. }));
        let enqueued = waits || self.has_role(|role| matches!(role, Role::Event {}));
        let is_platform = owner.object.is_some_and(|object| object.capabilities == Capabilities::Platform);
        let receiver = match owner.parameter.map(|index| &mut arguments[index]) {
            Some(Argument { passing: Passing::Slice { .. }, name, .. }) => Receiver::FirstOf(name.clone()),
            None if owner.object.is_none() => Receiver::Library,
            argument => {
                if let Some(argument) = argument {
                    (argument.passing, argument.input) = (Passing::Receiver, None);
                }
                match (enqueued, is_platform && about.origin.core_version.is_none()) {
                    (true, _) => return Ok(Receiver::Enqueue),
                    (false, true) => Receiver::PlatformWithDevices,
                    (false, false) => Receiver::Object,
                }
            }
        };
        if enqueued {
            invalid("a command with a wait list or an event needs one object as its receiver")
        } else {
            Ok(receiver)
        }
    }

    /// How the command is called, and the type that its return value adds to the method's results.
    fn invocation(&self) -> Result<(Invocation, Option<Ty>)> {
        let classes = self.parameters.classes;
        let name = |c_name: &String| names::parameter(c_name);
        let returns = &self.item.definition.signature.returns;
        let returns_status = classes.catalog.primitive(returns) == Some(Primitive::Int32);
        let build_logs = self.annotation.build_logs;
        let mut status = None;
        for (Declaration { name: own, .. }, role) in self.parameters.roles() {
            match role {
                Role::Enumerate { len, count, owned, empty_on } if returns_status => {
                    let constant = |c_name: &String| classes.catalog.constant(c_name).map(|_| Name::new(c_name));
                    let empty_on = empty_on.iter().map(constant).collect::<Result<_>>()?;
                    let parameters = [len, own, count].map(name);
                    return Ok((Invocation::Enumeration { parameters, owned: *owned, empty_on }, None));
                }
                Role::Query { key, len, count } if returns_status => {
                    let has_input = self.has_role(|role| matches!(role, Role::QueryInput { .. }));
                    return Ok((Invocation::Query { parameters: [key, len, own, count].map(name), has_input }, None));
                }
                Role::Enumerate { .. } | Role::Query { .. } => return invalid("it must return a status"),
                Role::Status {} => status = Some(name(own)),
                _ => {}
            }
        }
        Ok(match (returns, status) {
            (CType::Primitive(Primitive::Void), None) => (Invocation::Void, None),
            (_, None) if returns_status => (Invocation::Status { build_logs }, None),
            (_, Some(status)) if classes.object(returns).is_some() => {
                (Invocation::Creation { status, build_logs }, Some(classes.map(returns)?.ty))
            }
            (CType::Pointer { .. }, Some(status)) => {
                (Invocation::Pointer { status }, Some(raw::ty(classes.catalog, returns)))
            }
            (CType::Pointer { to, to_const: false }, None) => {
                (Invocation::NullablePointer, Some(raw::ty(classes.catalog, to).inside("NonNull").inside("Option")))
            }
            _ => return invalid(format!("no wrapper can return a `{returns}`; `exclude` the command")),
        })
    }

    /// The Safety section, unless the method is safe.
    fn safety(&self) -> Result<Option<Vec<String>>> {
        let contracts = self.parameters.contracts()?;
        let claims_safe = self.annotation.safe && !self.parameters.with_callback;
        match (claims_safe, &self.annotation.safety, contracts.first()) {
            (true, None, None) => Ok(None),
            (true, Some(_), _) => invalid("`safe` and `safety` exclude each other"),
            (true, _, Some(contract)) => invalid(format!("it cannot be `safe` with the contract {contract}")),
            (false, None, None) => Ok(Some(vec!["# Safety".to_owned(), UNREVIEWED.to_owned()])),
            (false, general, _) => {
                let list: Vec<_> = contracts.iter().map(|contract| format!("- {contract}")).collect();
                let paragraphs = ["# Safety".to_owned()].into_iter().chain(general.clone()).chain([list.join("\n")]);
                Ok(Some(paragraphs.filter(|paragraph| !paragraph.is_empty()).collect()))
            }
        }
    }
}
