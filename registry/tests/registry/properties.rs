//! Seeded property tests of the parsers, on well-formed, truncated and mutated text.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use clad_registry::c::{
    ArrayLength, BinaryOperator, CType, Declaration, Expression, Primitive, Signature, UnaryOperator,
};
use clad_registry::model::{Registry, Value};
use clad_registry::read_xml;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{SAMPLE, read, read_clean, with_constant};

fn name(names: &'static [&str]) -> impl Strategy<Value = String> {
    select(names).prop_map(str::to_owned)
}

/// A base type behind some pointers.
fn plain_type() -> impl Strategy<Value = CType> {
    let primitives = &[Primitive::Char, Primitive::UnsignedChar, Primitive::UnsignedInt, Primitive::Size];
    let base = prop_oneof![
        select(primitives).prop_map(CType::Primitive),
        name(&["cl_mem", "HANDLE", "constant", "int_"]).prop_map(CType::Named),
    ];
    (base, vec(any::<bool>(), 0..3)).prop_map(|(base, levels)| {
        levels.into_iter().fold(base, |to, to_const| CType::Pointer { to: Box::new(to), to_const })
    })
}

fn declare(ty: impl Strategy<Value = CType>) -> impl Strategy<Value = Declaration> {
    (name(&["", "x", "type", "_1"]), ty).prop_map(|(name, ty)| Declaration { name, ty })
}

fn declaration() -> impl Strategy<Value = Declaration> {
    let callback = plain_type().prop_recursive(3, 12, 3, |inner| {
        (plain_type(), vec(declare(inner), 0..4))
            .prop_map(|(returns, parameters)| CType::Callback(Box::new(Signature { returns, parameters })))
    });
    let length = prop_oneof![any::<u64>().prop_map(ArrayLength::Literal), name(&["N"]).prop_map(ArrayLength::Constant)];
    let array = (plain_type(), option::of(length)).prop_map(|(of, length)| CType::Array { of: Box::new(of), length });
    declare(prop_oneof![callback, array])
}

fn binary(left: Expression, operator: BinaryOperator, right: Expression) -> Expression {
    Expression::Binary(Box::new(left), operator, Box::new(right))
}

fn expression() -> impl Strategy<Value = Expression> {
    use BinaryOperator::*;
    use proptest::num::{f32, f64};
    let literal = prop_oneof![
        (0..70i128).prop_map(|value| Value::Integer(value, Primitive::Int)),
        any::<u32>().prop_map(|value| Value::Integer(value.into(), Primitive::UnsignedInt)),
        (0..i64::MAX).prop_map(|value| Value::Integer(value.into(), Primitive::Int64)),
        any::<u64>().prop_map(|value| Value::Integer(value.into(), Primitive::Uint64)),
        (f32::POSITIVE | f32::NORMAL | f32::SUBNORMAL | f32::INFINITE).prop_map(Value::Float),
        (f64::POSITIVE | f64::NORMAL | f64::ZERO | f64::INFINITE).prop_map(Value::Double),
    ];
    let leaf = prop_oneof![
        literal.prop_map(Expression::Literal),
        name(&["CL_ROW_BITS", "CL_LOOM_TAG", "SIZE_MAX"]).prop_map(Expression::Name),
    ];
    leaf.prop_recursive(5, 24, 2, |inner| {
        let operators = select(&[Multiply, Add, Subtract, ShiftLeft, ShiftRight, And, Xor, Or]);
        prop_oneof![
            (inner.clone(), operators, inner.clone()).prop_map(|(left, operator, right)| binary(left, operator, right)),
            (select(&[UnaryOperator::Negate, UnaryOperator::Complement]), inner.clone())
                .prop_map(|(operator, operand)| Expression::Unary(operator, Box::new(operand))),
            (name(&["cl_int", "cl_float", "unsigned char", "Canvas"]), inner)
                .prop_map(|(ty, operand)| Expression::Cast(ty.parse().unwrap(), Box::new(operand))),
        ]
    })
}

/// An unsigned expression, with the value that Rust's own arithmetic gives it.
fn unsigned_expression() -> impl Strategy<Value = (Expression, u64)> {
    type Operation = (BinaryOperator, fn(u64, u64) -> u64);
    const OPERATIONS: &[Operation] = &[
        (BinaryOperator::Multiply, u64::wrapping_mul),
        (BinaryOperator::Add, u64::wrapping_add),
        (BinaryOperator::Subtract, u64::wrapping_sub),
        (BinaryOperator::And, |a, b| a & b),
        (BinaryOperator::Xor, |a, b| a ^ b),
        (BinaryOperator::Or, |a, b| a | b),
    ];
    let literal = |value: u64| (Expression::Literal(Value::Integer(value.into(), Primitive::Uint64)), value);
    any::<u64>().prop_map(literal).prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), select(OPERATIONS), inner)
            .prop_map(|((left, a), (operator, apply), (right, b))| (binary(left, operator, right), apply(a, b)))
    })
}

/// The text cut short, or with a few places cut out or overwritten.
fn damaged(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    const SCRAPS: &[&str] = &[
        "", "(", ")", "*", "[", "]", ",", "-", "<<", "0x", "9e", ".", " ", "é", "const ", "void", "/*", "\"", "\\", "}",
    ];
    let cut = prop_oneof![8 => 0..3usize, 1 => Just(usize::MAX)];
    (text, vec((any::<Index>(), cut, select(SCRAPS)), 1..4)).prop_map(|(text, edits)| {
        edits.into_iter().fold(text, |text, (at, cut, scrap)| {
            let at = at.index(text.len() + 1);
            text.chars().take(at).chain(scrap.chars()).chain(text.chars().skip(at).skip(cut)).collect()
        })
    })
}

/// A parser either names its fault, or gives a tree that prints and parses back unchanged.
fn assert_refused_or_stable<T: FromStr<Err = String> + Display + Debug + PartialEq>(text: &str) {
    match text.parse::<T>() {
        Ok(tree) => assert_eq!(tree.to_string().parse(), Ok(tree)),
        Err(cause) => assert!(cause.starts_with("cannot parse `"), "{cause}"),
    }
}

fn assert_survives_json(registry: Registry) {
    assert_eq!(Registry::from_json("api.json", &registry.to_json()), Ok(registry));
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(0xC1AD), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn declarations_parse_back(declaration in declaration()) {
        assert_eq!(declaration.to_string().parse(), Ok(declaration));
    }

    #[test]
    fn expressions_parse_back(expression in expression()) {
        assert_eq!(expression.to_string().parse(), Ok(expression));
    }

    #[test]
    fn damaged_declarations(text in damaged(declaration().prop_map(|tree| tree.to_string()))) {
        assert_refused_or_stable::<Declaration>(&text);
    }

    #[test]
    fn damaged_expressions(text in damaged(expression().prop_map(|tree| tree.to_string()))) {
        assert_refused_or_stable::<Expression>(&text);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn unsigned_arithmetic_wraps((expression, expected) in unsigned_expression()) {
        let registry = read_clean(&with_constant(&expression.to_string()));
        assert_eq!(registry.constants["CL_X"].definition.value, Value::Integer(expected.into(), Primitive::Uint64));
    }

    #[test]
    fn an_expression_has_a_value_or_a_defect(expression in expression()) {
        let reading = read(&with_constant(&expression.to_string()));
        assert_eq!(reading.registry.constants.contains_key("CL_X"), reading.defects.is_empty());
        assert_survives_json(reading.registry);
    }

    #[test]
    fn damaged_xml_is_refused_or_valid(xml in damaged(Just(SAMPLE.to_owned()))) {
        match read_xml("cl.xml", xml.as_bytes()) {
            Ok(reading) => assert_survives_json(reading.registry),
            Err(error) => assert!((1..=xml.split('\n').count()).contains(&error.line), "{error}"),
        }
    }

    #[test]
    fn damaged_json_is_refused_or_valid(json in damaged(Just(crate::json::FORMAT_1.to_owned()))) {
        match Registry::from_json("api.json", &json) {
            Ok(registry) => assert_survives_json(registry),
            Err(error) => assert!((1..=json.split('\n').count()).contains(&error.line), "{error}"),
        }
    }
}
