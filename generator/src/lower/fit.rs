//! Checks that each role suits the C types of its parameters. The runtime casts pointers, so no compiler would.

use clad_registry::annotations::Role;
use clad_registry::c::{CType, Declaration, Primitive};

use super::arguments::{Parameters, pointee};
use super::catalog::Catalog;
use super::roles::Part;
use super::{Result, invalid};

pub(super) fn check(parameters: &Parameters) -> Result<()> {
    let catalog = parameters.classes.catalog;
    for &(parameter, part) in &parameters.parts {
        let fit = Fit { catalog, parameter };
        match part {
            Part::Lead(role) => fit.lead(role)?,
            Part::Support { role, .. } => fit.support(role, parameters)?,
            Part::Unexplained => {}
        }
    }
    check_combination(&parameters.roles().map(|(_, role)| role).collect::<Vec<_>>())
}

fn check_combination(roles: &[&Role]) -> Result<()> {
    let count = |wanted: fn(&Role) -> bool| roles.iter().filter(|role| wanted(role)).count();
    let events = count(|role| matches!(role, Role::Event {}));
    let wait_lists = count(|role| matches!(role, Role::WaitList { .. }));
    let statuses = count(|role| matches!(role, Role::Status {}));
    let repeated = count(|role| matches!(role, Role::Query { .. } | Role::Enumerate { .. }));
    let written = count(|role| matches!(role, Role::Slice { written: true, .. } | Role::Out { .. }));
    if events > wait_lists {
        invalid("an `event` needs a `wait_list`; without one, give the parameter the role `out`")
    } else if wait_lists > 1 || statuses > 1 {
        invalid("it can have only one `wait_list` and one `status`")
    } else if repeated > 0 && repeated + written + events + statuses > 1 {
        invalid("a query or an enumeration can have no other result")
    } else if count(|role| matches!(role, Role::QueryInput { .. })) > count(|role| matches!(role, Role::Query { .. })) {
        invalid("a `query_input` needs a `query`")
    } else {
        Ok(())
    }
}

struct Fit<'a> {
    catalog: &'a Catalog<'a>,
    parameter: &'a Declaration,
}

impl Fit<'_> {
    fn lead(&self, role: &Role) -> Result<()> {
        let catalog = self.catalog;
        match role {
            Role::Value { ty: Some(ty), .. } => self.is(ty),
            Role::Fixed { value } => self.is(&catalog.constant_c_type(value, catalog.constant(value)?)),
            Role::Ref { ty, .. } => self.points_to(ty),
            Role::Slice { ty, written: false, outlives: true, .. } => {
                let is_const = matches!(self.parameter.ty, CType::Pointer { to_const: true, .. });
                self.demand(is_const, "a `const` pointer, unless it is `written`").and(self.points_to(ty))
            }
            Role::Slice { ty, written: false, .. } => self.points_to(ty),
            Role::Slice { ty, .. } => self.is_written().and(self.points_to(ty)),
            Role::Out { .. } => self.is_written(),
            Role::Enumerate { empty_on, .. } => {
                self.is_written().and(empty_on.iter().try_for_each(|it| self.is_status(it)))
            }
            Role::String { .. } => self.is_written_as("const char*"),
            Role::Query { .. } => self.is_written_as("void*"),
            Role::QueryInput { .. } => self.is_written_as("const void*"),
            Role::WaitList { .. } => self.is_written_as("const cl_event*"),
            Role::Event {} => self.is_written_as("cl_event*"),
            Role::Status {} => self.is_written_as("int32_t*"),
            _ => Ok(()),
        }
    }

    fn support(&self, role: &Role, parameters: &Parameters) -> Result<()> {
        let Declaration { name, ty } = self.parameter;
        match role {
            Role::Slice { len, .. } | Role::Enumerate { len, .. } if len == name => {
                let is_unsigned = |primitive: Primitive| matches!(primitive.integer_layout(64), Some((_, false)));
                self.demand(self.catalog.primitive(ty).is_some_and(is_unsigned), "an unsigned integer")
            }
            Role::Slice { .. } => self.is_written_as("const size_t*"),
            Role::Enumerate { len, .. } => {
                let mut lengths = parameters.parts.iter().filter(|(other, _)| other.name == *len);
                lengths.try_for_each(|(len, _)| self.is(&CType::Pointer { to: len.ty.clone().into(), to_const: false }))
            }
            Role::Query { key, .. } if key == name => Ok(()),
            Role::Query { count, .. } if count == name => self.is_written_as("size_t*"),
            Role::Query { .. } | Role::QueryInput { .. } => self.is_written_as("size_t"),
            Role::WaitList { .. } => self.is_written_as("uint32_t"),
            _ => pointee(self.parameter, &None).map(drop),
        }
    }

    fn is(&self, ty: &CType) -> Result<()> {
        self.demand(self.catalog.same_type(&self.parameter.ty, ty), &format!("a `{ty}`"))
    }

    fn is_written_as(&self, text: &str) -> Result<()> {
        self.is(&text.parse().expect("these are C types"))
    }

    fn is_written(&self) -> Result<()> {
        self.demand(matches!(self.parameter.ty, CType::Pointer { to_const: false, .. }), "a pointer without `const`")
    }

    fn is_status(&self, constant: &str) -> Result<()> {
        let ty = self.catalog.constant_c_type(constant, self.catalog.constant(constant)?);
        let is_status = self.catalog.same_type(&ty, &CType::Primitive(Primitive::Int32));
        if is_status { Ok(()) } else { invalid(format!("`{constant}` is no status code")) }
    }

    /// An annotation can say what a `void*` points to, narrow a number, or make an array of one element.
    fn points_to(&self, annotated: &Option<CType>) -> Result<()> {
        let (declared, annotated) = (pointee(self.parameter, &None)?, pointee(self.parameter, annotated)?);
        let element = if let CType::Array { of, .. } = annotated { of } else { annotated };
        let fits = *declared == CType::Primitive(Primitive::Void)
            || [annotated, element].iter().any(|ty| self.catalog.same_type(declared, ty));
        self.demand(fits, &format!("a pointer to `{annotated}`"))
    }

    fn demand(&self, fits: bool, what: &str) -> Result<()> {
        if fits { Ok(()) } else { invalid(format!("`{}` does not fit its role, which takes {what}", self.parameter)) }
    }
}
