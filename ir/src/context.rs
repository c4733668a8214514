//! What a module interns: names, types, constants and attribute sets. Its metadata lives here too.

use std::borrow::Borrow;
use std::hash::{BuildHasher, BuildHasherDefault, Hash};
use std::ops::Index;
use std::sync::Arc;

use bstr::BStr;
use cranelift_entity::{EntityRef, PrimaryMap};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::hash::Neighbourly;
use crate::{Attr, AttrsId, ConstData, ConstId, MdId, MdNode, Name, StructBody, Type, TypeId};

/// The tables behind a module's ids. Index it by any of them: `ctx[ty]`, `ctx[name]`, `ctx[constant]`.
///
/// Entries are never removed, so some may be unused or mention globals that are gone. Clones share
/// each table until one of them adds to it.
#[derive(Clone, Debug)]
pub struct Context {
    names: Interner<Arc<[u8]>, Neighbourly>,
    types: Interner<Type>,
    constants: Interner<ConstData>,
    attribute_sets: Interner<Arc<[Attr]>>,
    pub(crate) named_types: Arc<IndexMap<TypeId, Option<StructBody>, FxBuildHasher>>,
    metadata: Arc<PrimaryMap<MdId, MdNode>>,
}

#[derive(Clone, Debug)]
struct Interner<T, S = BuildHasherDefault<FxHasher>>(Arc<IndexSet<T, S>>);

impl<T: Clone + Eq + Hash, S: BuildHasher + Clone + Default> Interner<T, S> {
    fn new(capacity: usize, first: impl IntoIterator<Item = T>) -> Self {
        let mut set = IndexSet::with_capacity_and_hasher(capacity, S::default());
        set.extend(first);
        Self(Arc::new(set))
    }

    fn intern(&mut self, item: T) -> usize {
        // Only a shared table is searched first, to spare it the copy.
        let known = (Arc::strong_count(&self.0) > 1).then(|| self.0.get_index_of(&item)).flatten();
        known.unwrap_or_else(|| Arc::make_mut(&mut self.0).insert_full(item).0)
    }

    fn intern_borrowed<'a, Q: Eq + Hash + ?Sized>(&mut self, item: &'a Q) -> usize
    where
        T: Borrow<Q> + From<&'a Q>,
    {
        self.0
            .get_index_of(item)
            .unwrap_or_else(|| Arc::make_mut(&mut self.0).insert_full(item.into()).0)
    }
}

macro_rules! common_names {
    ($($index:literal $name:ident $text:literal;)*) => {
        /// Names that have the same id in every module: mostly kinds of metadata attachment.
        impl Name {
            $(pub const $name: Name = Name($index);)*
        }
        const COMMON_NAMES: &[&str] = &[$($text),*];
    };
}

common_names! {
    0 EMPTY "";
    1 DBG "dbg";
    2 PROF "prof";
    3 RANGE "range";
    4 NONNULL "nonnull";
    5 NOUNDEF "noundef";
    6 ALIGN "align";
    7 DEREFERENCEABLE "dereferenceable";
    8 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null";
    9 LOOP "llvm.loop";
}

impl Default for Context {
    fn default() -> Self {
        Self {
            names: Interner::new(64, COMMON_NAMES.iter().map(|name| name.as_bytes().into())),
            types: Interner::new(48, crate::types::common_types()),
            constants: Interner::new(224, crate::constant::common_constants()),
            attribute_sets: Interner::new(16, [Arc::from([])]),
            named_types: Arc::default(),
            metadata: Arc::default(),
        }
    }
}

impl Context {
    pub fn intern_name(&mut self, text: impl AsRef<[u8]>) -> Name {
        Name::new(self.names.intern_borrowed(text.as_ref()))
    }

    /// The name with this text, if the module has ever used it.
    pub fn find_name(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.names.0.get_index_of(text.as_ref()).map(Name::new)
    }

    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        TypeId::new(self.types.intern(ty))
    }

    /// Interns a constant just as it is given. The builders such as [`Context::aggregate`] give the canonical form.
    pub(crate) fn intern_const(&mut self, constant: ConstData) -> ConstId {
        ConstId::new(self.constants.intern(constant))
    }

    /// Interns a set of attributes, in any order.
    pub fn intern_attrs(&mut self, attrs: impl IntoIterator<Item = Attr>) -> AttrsId {
        let mut attrs: smallvec::SmallVec<[Attr; 8]> = attrs.into_iter().collect();
        attrs.sort();
        attrs.dedup();
        AttrsId::new(self.attribute_sets.intern_borrowed(attrs.as_slice()))
    }

    /// Gives a [`Type::Named`] its body, or with `None` declares it opaque.
    pub(crate) fn define_type(&mut self, named: TypeId, body: Option<StructBody>) {
        Arc::make_mut(&mut self.named_types).insert(named, body);
    }

    /// The identified structs, in the order of their definitions.
    pub(crate) fn named_types(&self) -> impl Iterator<Item = (TypeId, Option<&StructBody>)> {
        self.named_types.iter().map(|(&ty, body)| (ty, body.as_ref()))
    }

    /// Adds a metadata node. Nodes are not interned, since they may form cycles.
    pub fn add_metadata(&mut self, node: MdNode) -> MdId {
        Arc::make_mut(&mut self.metadata).push(node)
    }

    pub fn metadata_mut(&mut self, id: MdId) -> &mut MdNode {
        &mut Arc::make_mut(&mut self.metadata)[id]
    }

    /// The length for a side table indexed by [`TypeId`].
    pub fn type_count(&self) -> usize {
        self.types.0.len()
    }

    /// The length for a side table indexed by [`ConstId`].
    pub fn const_count(&self) -> usize {
        self.constants.0.len()
    }

    /// The length for a side table indexed by [`MdId`].
    pub(crate) fn metadata_count(&self) -> usize {
        self.metadata.len()
    }
}

macro_rules! lookups {
    ($($id:ty => $output:ty, |$ctx:ident, $key:ident| $lookup:expr;)*) => {$(
        impl Index<$id> for Context {
            type Output = $output;

            #[inline]
            fn index(&self, $key: $id) -> &$output {
                let $ctx = self;
                $lookup
            }
        }
    )*};
}

lookups! {
    Name => BStr, |ctx, id| BStr::new(&*ctx.names.0[id.index()]);
    TypeId => Type, |ctx, id| &ctx.types.0[id.index()];
    ConstId => ConstData, |ctx, id| &ctx.constants.0[id.index()];
    AttrsId => [Attr], |ctx, id| &ctx.attribute_sets.0[id.index()];
    MdId => MdNode, |ctx, id| &ctx.metadata[id];
}
