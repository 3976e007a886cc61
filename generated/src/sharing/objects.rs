//! The sets of objects that can be acquired together.

use super::shared::Import;
use super::{Importable, Shared};

/// What [`acquire`](super::acquire) takes, and what its closure gets for it.
///
/// | Given | The closure gets |
/// |---|---|
/// | `&mut Shared<M>` | `&mut M` |
/// | `&mut [Shared<M>]` | `Vec<&mut M>` |
/// | a tuple of 2 to 6 of these, or of such tuples | a tuple |
pub trait Objects: Split {}

impl<O: Split> Objects for O {}

/// Apart from [`Split`], where the compiler would demand `Self: 'a`, which a closure for any `'a` cannot meet.
pub trait Access {
    type Acquired<'a>;
}

/// Seals [`Objects`].
pub trait Split: Access {
    fn split<'a>(&'a mut self, imports: &mut Vec<&'a Import>) -> Self::Acquired<'a>;
}

impl<M> Shared<M> {
    fn split<'a>(&'a mut self, imports: &mut Vec<&'a Import>) -> &'a mut M {
        imports.push(&self.import);
        &mut self.memory
    }
}

impl<M: Importable> Access for &mut Shared<M> {
    type Acquired<'a> = &'a mut M;
}

impl<M: Importable> Split for &mut Shared<M> {
    fn split<'a>(&'a mut self, imports: &mut Vec<&'a Import>) -> &'a mut M {
        Shared::split(self, imports)
    }
}

impl<M: Importable> Access for &mut [Shared<M>] {
    type Acquired<'a> = Vec<&'a mut M>;
}

impl<M: Importable> Split for &mut [Shared<M>] {
    fn split<'a>(&'a mut self, imports: &mut Vec<&'a Import>) -> Vec<&'a mut M> {
        self.iter_mut().map(|shared| Shared::split(shared, imports)).collect()
    }
}

macro_rules! tuples {
    ($(($($name:ident $index:tt)+))+) => {$(
        impl<$($name: Access),+> Access for ($($name,)+) {
            type Acquired<'a> = ($($name::Acquired<'a>,)+);
        }

        impl<$($name: Split),+> Split for ($($name,)+) {
            fn split<'a>(&'a mut self, imports: &mut Vec<&'a Import>) -> Self::Acquired<'a> {
                ($(self.$index.split(imports),)+)
            }
        }
    )+};
}

tuples!((A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));
