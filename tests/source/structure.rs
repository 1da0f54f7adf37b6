//! The code keeps a shape in which one file can be read without all the others.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::{
    assert_none, idioms,
    modules::Modules,
    repository::{example, read},
};

const MOST_FILES_FOR_A_TYPE: usize = 3;

/// For each file, the files that it uses.
type Uses<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn in_every_crate(check: fn(&Modules) -> Vec<String>) -> Vec<String> {
    let files = read("", ".rs");
    let roots = files.keys().filter(|path| path.ends_with("src/lib.rs") || path.ends_with("src/main.rs"));
    roots.flat_map(|root| check(&Modules::parse(&files, root))).collect()
}

fn scattered_types(modules: &Modules) -> Vec<String> {
    let mut files_by_type = BTreeMap::<_, BTreeSet<&str>>::new();
    for (path, module) in &modules.0 {
        for definition in module.implemented.iter().filter_map(|name| modules.resolve(path, name)) {
            files_by_type.entry(definition).or_default().insert(&module.file);
        }
    }
    let scattered = files_by_type.into_iter().filter(|(_, files)| files.len() > MOST_FILES_FOR_A_TYPE);
    scattered.map(|(definition, files)| format!("{} is implemented in {files:?}", definition.item.unwrap())).collect()
}

fn circles(modules: &Modules) -> Vec<String> {
    let uses = uses(modules);
    let mut circles = BTreeSet::new();
    for mut circle in uses.keys().filter_map(|file| shortest_circle(&uses, file)) {
        // So that it reads the same from whichever of its files it was found.
        let first = (0..circle.len()).min_by_key(|at| circle[*at]).unwrap();
        circle.rotate_left(first);
        circles.insert(format!("{} -> {}", circle.join(" -> "), circle[0]));
    }
    Vec::from_iter(circles)
}

fn uses(modules: &Modules) -> Uses<'_> {
    let mut uses = Uses::new();
    for (path, module) in &modules.0 {
        let imports = module.imports.iter().filter(|import| !import.is_reexport);
        let definitions = imports.filter_map(|import| modules.resolve(path, &import.path));
        let files = definitions.map(|definition| modules.0[&definition.module].file.as_str());
        uses.entry(&module.file).or_default().extend(files.filter(|file| *file != module.file));
    }
    uses
}

fn shortest_circle<'a>(uses: &Uses<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut trails = VecDeque::from([vec![start]]);
    while let Some(trail) = trails.pop_front() {
        for &next in &uses[trail.last().unwrap()] {
            if next == start {
                return Some(trail);
            }
            if seen.insert(next) {
                trails.push_back([&trail[..], &[next]].concat());
            }
        }
    }
    None
}

fn locks_in_portal(modules: &Modules) -> Vec<String> {
    let mut faults = Vec::new();
    for module in modules.0.values().filter(|module| module.file.starts_with("appservice/src/portal")) {
        let locks = module.identifiers.iter().filter(|name| name.contains("Mutex") || name.contains("RwLock"));
        faults.extend(locks.map(|lock| format!("{}: {lock}", module.file)));
    }
    faults
}

#[test]
fn no_type_is_implemented_in_more_than_three_files() {
    assert_none(&in_every_crate(scattered_types));
}

#[test]
fn the_files_of_a_crate_form_no_circle() {
    assert_none(&in_every_crate(circles));
}

#[test]
fn a_portal_has_no_lock() {
    let modules = Modules::parse(&read("appservice/src/", ".rs"), "appservice/src/lib.rs");
    assert!(modules.0.contains_key(&["portal".to_owned()][..]), "the portal has moved, so nothing would be checked");
    assert_none(&locks_in_portal(&modules));
}

#[test]
fn no_filter_ignores_its_value_and_no_tuple_is_assigned() {
    assert_none(&idioms::find(&read("", ".rs")));
}

mod examples {
    use super::*;

    fn modules(files: &[(&str, &str)]) -> Modules {
        Modules::parse(&example(files), files[0].0)
    }

    #[test]
    fn a_type_in_four_files_is_found() {
        let with_last = |last| {
            scattered_types(&modules(&[
                ("src/lib.rs", "mod a; mod b; mod c; struct T; impl T {}"),
                ("src/a.rs", "use crate::T; impl T {}"),
                ("src/b.rs", "impl super::T {}"),
                ("src/c.rs", last),
            ]))
        };
        let expected = [r#"T is implemented in {"src/a.rs", "src/b.rs", "src/c.rs", "src/lib.rs"}"#];
        assert_eq!(with_last("use super::*; impl T {}"), expected);
        assert_none(&with_last("struct T; impl T {}"));
        assert_none(&with_last("impl Copy for crate::T {} #[cfg(test)] impl crate::T {}"));
    }

    #[test]
    fn a_circle_through_a_reexport_is_found() {
        let with_last = |last| {
            circles(&modules(&[
                ("src/lib.rs", "mod a; mod b; pub use a::A;"),
                ("src/a.rs", "use super::b::{B as C}; pub struct A;"),
                ("src/b/mod.rs", last),
            ]))
        };
        assert_eq!(with_last("use crate::A; pub struct B;"), ["src/a.rs -> src/b/mod.rs -> src/a.rs"]);
        assert_none(&with_last("pub use crate::A; pub struct B;"));
        assert_none(&with_last("pub struct B; #[cfg(test)] mod tests { use crate::A; }"));
    }

    #[test]
    fn a_lock_in_the_portal_is_found() {
        let modules = modules(&[
            ("appservice/src/lib.rs", "mod portal; use std::sync::Mutex;"),
            ("appservice/src/portal/mod.rs", "struct P(std::sync::RwLock<u8>); #[cfg(test)] use std::sync::Mutex;"),
        ]);
        assert_eq!(locks_in_portal(&modules), ["appservice/src/portal/mod.rs: RwLock"]);
    }

    #[test]
    fn each_idiom_is_found_even_inside_a_macro() {
        let find = |body: &str| idioms::find(&example(&[("a.rs", &format!("fn f() {{ {body} }}"))]));
        assert_eq!(find("assert_eq!(a.filter(|_| b), c);"), ["a.rs: a filter that ignores its value in f"]);
        assert_eq!(find("select! { x = y => { (a, b) = (b, a); } }"), ["a.rs: a tuple assignment in f"]);
        assert_eq!(find("let (a, b) = (1, 2);"), ["a.rs: a `let` of a tuple literal in f"]);
        assert_none(&find("let (a, b) = pair(); let (Some(c), Some(d)) = (a, b) else { return }; c.filter(|e| e.0);"));
    }
}
