//! Reads a crate's tree of modules, without its test code, and finds where a path leads.

use std::collections::{BTreeMap, BTreeSet};

use syn::{
    Attribute, Ident, ImplItemFn, Item, ItemImpl, ItemMod, ItemUse, Type, UseTree, Visibility,
    visit::{self, Visit},
};

use crate::repository::{Files, parse_rust};

pub(crate) type Path = Vec<String>;

/// By path from the crate's root.
pub(crate) struct Modules(pub(crate) BTreeMap<Path, Module>);

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) file: String,
    pub(crate) imports: Vec<Import>,
    /// The types of its inherent `impl` blocks.
    pub(crate) implemented: Vec<Path>,
    pub(crate) identifiers: BTreeSet<String>,
    defined: BTreeSet<String>,
}

pub(crate) struct Import {
    pub(crate) path: Path,
    pub(crate) is_reexport: bool,
    /// `None` for a glob.
    name: Option<String>,
}

/// A module, or an item in it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Definition {
    pub(crate) module: Path,
    pub(crate) item: Option<String>,
}

impl Modules {
    pub(crate) fn parse(files: &Files, root: &str) -> Self {
        let folder = &root[..=root.rfind('/').unwrap()];
        let mut reader = Reader { files, folder, here: Path::new(), modules: BTreeMap::new() };
        reader.read_file(root);
        Self(reader.modules)
    }

    /// Where `path`, as written in the module `from`, is defined. `None` if that is in another crate.
    pub(crate) fn resolve(&self, from: &[String], path: &[String]) -> Option<Definition> {
        self.follow(from, path, &[])
    }

    fn follow(&self, from: &[String], path: &[String], followed: &[&Import]) -> Option<Definition> {
        let mut module = from.to_vec();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => module.truncate(module.len() - 1),
                "self" => {}
                name => match self.find(&module, name, followed)? {
                    Definition { module: inner, item: None } => module = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Definition { module, item: None })
    }

    fn find(&self, path: &[String], name: &str, followed: &[&Import]) -> Option<Definition> {
        let module = &self.0[path];
        let child = [path, &[name.to_owned()]].concat();
        if self.0.contains_key(&child) {
            return Some(Definition { module: child, item: None });
        }
        let own = Definition { module: path.to_vec(), item: Some(name.to_owned()) };
        if module.defined.contains(name) {
            return Some(own);
        }
        // `use a::a;` and globs of each other would be followed for ever.
        let fresh = module.imports.iter().filter(|import| !followed.iter().any(|old| std::ptr::eq(*old, *import)));
        if let Some(import) = fresh.clone().find(|import| import.name.as_deref() == Some(name)) {
            return self.follow(path, &import.path, &[followed, &[import]].concat());
        }
        fresh.filter(|import| import.name.is_none()).find_map(|glob| {
            self.follow(path, &[&glob.path[..], &[name.to_owned()]].concat(), &[followed, &[glob]].concat())
        })
    }
}

struct Reader<'a> {
    files: &'a Files,
    folder: &'a str,
    here: Path,
    modules: BTreeMap<Path, Module>,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.here.clone()).or_default()
    }

    fn read_file(&mut self, file: &str) {
        self.module().file = file.to_owned();
        self.visit_file(&parse_rust(file, &self.files[file]));
    }

    fn read_use(&mut self, tree: &UseTree, prefix: &[String], is_reexport: bool) {
        let joined = |last: &Ident| [prefix, &[last.to_string()]].concat();
        let named = |path, name: String| Import { path, is_reexport, name: Some(name) };
        let import = match tree {
            UseTree::Path(path) => return self.read_use(&path.tree, &joined(&path.ident), is_reexport),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.read_use(tree, prefix, is_reexport));
            }
            UseTree::Name(name) if name.ident == "self" => named(prefix.to_vec(), prefix.last().unwrap().clone()),
            UseTree::Name(name) => named(joined(&name.ident), name.ident.to_string()),
            UseTree::Rename(rename) => named(joined(&rename.ident), rename.rename.to_string()),
            UseTree::Glob(_) => Import { path: prefix.to_vec(), is_reexport, name: None },
        };
        self.module().imports.push(import);
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = attributes_and_name(item);
        if !is_for_tests(attributes) {
            self.module().defined.extend(name);
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        if !is_for_tests(&function.attrs) {
            visit::visit_impl_item_fn(self, function);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        // These are brought in from outside src/.
        if item.attrs.iter().any(|attribute| attribute.path().is_ident("path")) {
            return;
        }
        let outer_file = self.module().file.clone();
        self.here.push(item.ident.to_string());
        if item.content.is_some() {
            self.module().file = outer_file;
            visit::visit_item_mod(self, item);
        } else {
            let stem = format!("{}{}", self.folder, self.here.join("/"));
            let file =
                [format!("{stem}.rs"), format!("{stem}/mod.rs")].into_iter().find(|file| self.files.contains_key(file));
            self.read_file(&file.unwrap_or_else(|| panic!("{outer_file}: {stem} has no file")));
        }
        self.here.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.read_use(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
        visit::visit_item_use(self, item);
    }

    fn visit_item_impl(&mut self, item: &ItemImpl) {
        if let Type::Path(name) = &*item.self_ty
            && item.trait_.is_none()
        {
            self.module().implemented.push(name.path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_ident(&mut self, identifier: &Ident) {
        self.module().identifiers.insert(identifier.to_string());
    }
}

fn attributes_and_name(item: &Item) -> (&[Attribute], Option<String>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Enum(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Fn(item) => (&item.attrs, Some(item.sig.ident.to_string())),
        Item::Static(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Struct(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Trait(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Type(item) => (&item.attrs, Some(item.ident.to_string())),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref().map(Ident::to_string).or_else(|| made_by(&item.mac))),
        Item::Impl(item) => (&item.attrs, None),
        Item::Mod(item) => (&item.attrs, None),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

/// A macro that makes a type, such as `id!`, is given its name first.
fn made_by(call: &syn::Macro) -> Option<String> {
    call.tokens.clone().into_iter().map(|token| token.to_string()).find(|token| token.starts_with(char::is_uppercase))
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|condition| condition.parse_args::<Ident>().is_ok_and(|name| name == "test"))
}
