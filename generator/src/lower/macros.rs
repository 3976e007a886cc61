//! Function-like macros, as arithmetic on `u32`.

use clad_registry::c::{BinaryOperator, Expression, UnaryOperator};
use clad_registry::model::{self, Value};

use super::catalog::Catalog;
use super::{Result, invalid};
use crate::plan::{Arithmetic, Macro, Name};

pub(super) fn lower(catalog: &Catalog) -> Vec<Macro> {
    let macros = catalog.registry.macros.iter().filter_map(|(name, item)| {
        let body = catalog.report("macros", name, body(catalog, &item.definition))?;
        let parameters = item.definition.parameters.iter().map(|name| Name::new(name)).collect();
        Some(Macro { about: catalog.about(name, item), parameters, body })
    });
    macros.collect()
}

fn body(catalog: &Catalog, definition: &model::Macro) -> Result<Arithmetic> {
    if let Some(name) = definition.parameters.iter().find(|name| catalog.constant(name).is_ok()) {
        return invalid(format!("its parameter `{name}` has the name of a constant"));
    }
    let body = arithmetic(&definition.body, definition)?;
    fold(catalog, &body).map(|_| body)
}

/// The value of what does not depend on a parameter. The compiler computes that too, and refuses an overflow.
fn fold(catalog: &Catalog, expression: &Arithmetic) -> Result<Option<u32>> {
    use BinaryOperator::*;
    let (left, operator, right) = match expression {
        Arithmetic::Literal(value) => return Ok(Some(*value)),
        Arithmetic::Parameter(_) => return Ok(None),
        Arithmetic::Constant(name) => return Ok(Some(catalog.integer(name.as_str())? as u32)),
        Arithmetic::Complement(inner) => return Ok(fold(catalog, inner)?.map(|value| !value)),
        Arithmetic::Binary(left, operator, right) => (fold(catalog, left)?, operator, fold(catalog, right)?),
    };
    let value = match (left, operator, right) {
        (_, ShiftLeft | ShiftRight, Some(u32::BITS..)) => None,
        (None, ..) | (.., None) => return Ok(None),
        (Some(left), _, Some(right)) => match operator {
            Multiply => left.checked_mul(right),
            Add => left.checked_add(right),
            Subtract => left.checked_sub(right),
            ShiftLeft => Some(left << right),
            ShiftRight => Some(left >> right),
            And => Some(left & right),
            Xor => Some(left ^ right),
            Or => Some(left | right),
        },
    };
    if value.is_some() { Ok(value) } else { invalid("its arithmetic overflows 32 bits") }
}

fn arithmetic(expression: &Expression, within: &model::Macro) -> Result<Arithmetic> {
    let operand = |expression| arithmetic(expression, within).map(Box::new);
    Ok(match expression {
        Expression::Literal(Value::Integer(value, _)) if u32::try_from(*value).is_ok() => {
            Arithmetic::Literal(*value as u32)
        }
        Expression::Name(name) if within.parameters.contains(name) => Arithmetic::Parameter(Name::new(name)),
        Expression::Name(name) => Arithmetic::Constant(Name::new(name)),
        Expression::Unary(UnaryOperator::Complement, inner) => Arithmetic::Complement(operand(inner)?),
        Expression::Binary(left, operator, right) => Arithmetic::Binary(operand(left)?, *operator, operand(right)?),
        other => return invalid(format!("`{other}` is not arithmetic on unsigned 32-bit integers")),
    })
}
