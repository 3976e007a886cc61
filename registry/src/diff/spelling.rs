//! Undoes the changes that only respell: parameter names, and typedefs with the same ABI.

use super::Pair;
use super::declarations::line_up;
use super::renames::Renames;
use crate::c::{CType, Signature};
use crate::model::{Registry, Type};

/// `registry`, with the spelling of `model` wherever that means the same.
pub fn respelled(registry: &Registry, model: &Registry) -> Registry {
    let pair = Pair { old: model, new: registry, renames: Renames::default() };
    let mut result = registry.clone();
    for (name, item) in &mut result.commands {
        if let Some(known) = model.commands.get(name) {
            pair.respell(&known.definition.signature, &mut item.definition.signature);
        }
    }
    for (name, item) in &mut result.types {
        if let Some(known) = model.types.get(name)
            && known.definition != item.definition
            && pair.is_same_number(name)
        {
            item.definition = known.definition.clone();
        }
    }
    result
}

impl Pair<'_> {
    fn respell(&self, old: &Signature, new: &mut Signature) {
        let adopt = |old: &CType, new: &mut CType| {
            if self.is_still_defined(old) && self.same_abi(old, new) {
                *new = old.clone();
            }
        };
        adopt(&old.returns, &mut new.returns);
        if line_up(&old.parameters, &new.parameters) {
            for (old, new) in old.parameters.iter().zip(&mut new.parameters) {
                new.name.clone_from(&old.name);
                adopt(&old.ty, &mut new.ty);
            }
        }
    }

    fn is_still_defined(&self, ty: &CType) -> bool {
        match ty {
            CType::Primitive(_) => true,
            CType::Named(name) => self.new.types.contains_key(name),
            CType::Pointer { to: inner, .. } => self.is_still_defined(inner),
            CType::Array { .. } | CType::Callback(_) => false,
        }
    }

    /// Whether each typedef from this name down to a primitive keeps its ABI. Respelling all of them makes no cycle.
    fn is_same_number<'n>(&'n self, mut name: &'n str) -> bool {
        while let (Type::Alias(old), Type::Alias(new)) = (self.old.definition(name), self.new.definition(name))
            && self.same_abi(old, new)
        {
            let CType::Named(next) = old else { return matches!(old, CType::Primitive(_)) };
            name = next;
        }
        false
    }
}
