//! Reading programs from disk. None of this needs a JDK.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::engine::Function;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, code.replace("MAIN", "public static void main(String[] a)")).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> Result<JobSpec> {
    Ok(JobSpec::read(&folder.path().join(name))?.unwrap())
}

fn names(job: &JobSpec) -> Vec<&str> {
    job.scripts().iter().map(|script| script.name.as_str()).collect()
}

fn program(job: &JobSpec) -> &Program {
    let JobSpec::Java(program) = job else { panic!("{job:?}") };
    program
}

#[test]
fn only_the_types_that_the_code_mentions_are_taken() {
    let driver = r#"import org.apache.hadoop.mapreduce.Job;
        class A { class Own {} /* Broken */ MAIN { // Broken
            Job job = new B("\"Broken", '"', Own.class, """
                " Broken """); } }"#;
    let folder = folder_with(&[
        ("A.java", driver),
        ("B.java", "class B { Pair pair; Far far; }"),
        ("Broken.java", "class Broken { ("),
        ("Job.java", "class Job {}"),
        ("Own.java", "class Own {}"),
        ("Types.java", "class Other {} record Pair(int a) {}"),
        ("other/Far.java", "class Far {}"),
    ]);
    assert_eq!(names(&read(&folder, "A.java").unwrap()), ["A.java", "B.java", "Types.java"]);
}

#[test]
fn a_file_finds_other_packages_under_its_source_root() {
    let driver = "package a.b; import a.c.C.Inner; import a.d.*; import static a.e.E.f;
        import unused.*; class A { MAIN { D d; a.g.G.run(); } }";
    let folder = folder_with(&[
        ("src/a/b/A.java", driver),
        ("src/a/c/C.java", "package a.c; class C { class Inner {} }"),
        ("src/a/d/D.java", "package a.d; class D {}"),
        ("src/a/d/Spare.java", "package a.d; class Spare {}"),
        ("src/elsewhere/E.java", "package a.e; class E {}"),
        ("src/G.java", "package a.g; class G {}"),
        ("src/U.java", "package unused; class U {}"),
        ("lib/csv.jar", "PK"),
        ("lib/hadoop-common-2.7.jar", "PK"),
    ]);
    let job = read(&folder, "src/a/c/../b/A.java").unwrap();
    let expected = "a/b/A.java a/c/C.java elsewhere/E.java a/d/D.java G.java U.java";
    assert_eq!(names(&job).join(" "), expected);
    assert_eq!(program(&job).main.as_deref(), Some("a.b.A"));
    assert_eq!(format!("{:?}", program(&job).jars), "[csv.jar (2 B)]");
}

#[test]
fn main_picks_one_of_several_programs_with_its_nearest_classes() {
    let folder = folder_with(&[
        ("one/First.java", "package p; class First { MAIN { M m; } }"),
        ("one/M.java", "package p; class M {}"),
        ("two/M.java", "package p; class M {}"),
        ("two/Second.java", "package p; class Second { MAIN { M m; } }"),
    ]);
    let job = read(&folder, "").unwrap();
    let problem = program(&job).check_main().unwrap_err().to_string();
    assert!(problem.ends_with("--main: p.First, p.Second"), "{problem}");
    for name in ["Second", "p.Second"] {
        let chosen = job.with_arguments(Some(name), None).unwrap();
        assert_eq!(names(&chosen), ["two/Second.java", "two/M.java"]);
    }
    assert!(job.with_arguments(Some("M"), None).unwrap_err().to_string().contains("p.First"));
}

#[test]
fn a_file_without_main_names_its_driver() {
    let folder = folder_with(&[
        ("M.java", "class M { /* MAIN */ }"),
        ("Driver.java", "class Driver { MAIN { set(M.class); } }"),
        ("Other.java", "class Other { MAIN {} }"),
    ]);
    let problem = read(&folder, "M.java").unwrap_err().to_string();
    assert!(problem.ends_with("Driver.java") && !problem.contains("Other"), "{problem}");
}

#[test]
fn code_that_does_not_compile_still_has_its_main() {
    for code in ["class A { void f( { } MAIN {} }", "class A { } } MAIN { \"", "clas A { MAIN {"] {
        let job = read(&folder_with(&[("A.java", code)]), "A.java").unwrap();
        assert!(program(&job).main.is_some(), "{code}");
    }
}

#[test]
fn a_gbk_comment_is_read_and_never_written_over() {
    let folder = folder_with(&[]);
    let path = folder.path().join("A.java");
    fs::write(&path, b"\xef\xbb\xbfclass A { // \xc5\xc5\xd0\xf2\nvoid main() {} }").unwrap();
    assert!(read(&folder, "A.java").unwrap().scripts()[0].code.starts_with("class A"));
    assert!(Script::check_may_replace(&path).is_err());
    fs::write(&path, "// 排序").unwrap();
    assert!(Script::check_may_replace(&path).is_ok());
}

#[test]
fn an_edit_finds_a_new_class_and_loses_no_other_edit() {
    let folder = folder_with(&[("A.java", "class A { MAIN {} }"), ("B.java", "class B {}")]);
    let plain = read(&folder, "A.java").unwrap();
    let without_b = plain.scripts()[0].clone();
    let code = without_b.code.replace("{}", "{ B b; }");
    let with_b = plain.with_script(Script { code, ..without_b.clone() });
    assert_eq!(names(&with_b), ["A.java", "B.java"]);
    assert_eq!(with_b.with_script(without_b.clone()), plain);
    let edited_b = Script { code: "class B { int n; }".into(), ..with_b.scripts()[1].clone() };
    assert_eq!(names(&with_b.with_script(edited_b).with_script(without_b)), ["A.java", "B.java"]);
}

#[test]
fn methods_are_found_by_class_name_and_parameters() {
    let reducers = r#"package p;
        class B {
            static class R extends Reducer<K, V, K, V> {
                @SuppressWarnings({"a", "}"})
                public void reduce(K key, Iterable<Pair<A, B>> values,
                        Context context) throws IOException { // }
                    values.forEach(value -> { write('}'); });
                }
                void reduce(K key, Iterator<V> values, Context context) {}
            }
            void reduce(K key, Iterable<V> values, Context context) {}
        }"#;
    let sources = vec![Script::new("A.java", "class A {\n}\n"), Script::new("B.java", reducers)];
    let program = Program { sources, ..Program::default() };
    let methods = ["p.B$R", "org.apache.IntSumReducer", "p.B"].map(|class| Method {
        function: Function::Reduce,
        class: class.into(),
        name: "reduce".into(),
    });
    let functions = program.source(&methods).unwrap().functions;
    assert_eq!(functions.into_iter().map(|it| it.lines).collect::<Vec<_>>(), [7..11, 13..14]);
}

#[test]
fn the_output_and_the_values_of_options_are_not_inputs() {
    let folder = folder_with(&[("in.txt", ""), ("side.txt", ""), ("out/part-00000", "")]);
    let path = |name: &str| folder.path().join(name).display().to_string();
    let words = ["-files".into(), path("side.txt"), path("in.txt"), path("none"), path("out")];
    assert_eq!(arguments::inputs(&words), [PathBuf::from(path("in.txt"))]);
}

#[test]
fn a_saved_program_is_whole_and_shown_whole() {
    let folder = folder_with(&[
        ("A.java", "class A { MAIN { B b; } }"),
        ("B.java", "class B { int hidden; }"),
        ("lib/csv.jar", "PK\u{0}é"),
    ]);
    let job = read(&folder, "").unwrap().with_arguments(None, Some(&["x y".into()])).unwrap();
    let saved: JobSpec = serde_json::from_str(&serde_json::to_string(&job).unwrap()).unwrap();
    assert_eq!(saved, job.copy());
    saved.check_saved().unwrap();
    let shown = saved.code_to_confirm().unwrap().code;
    for part in ["class A", "int hidden", "csv.jar", "x y"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn a_saved_name_cannot_leave_the_scratch_folder() {
    for name in ["../A.java", "/A.java", "a/../../A.java", ""] {
        let source = Program::of_script(Script::new(name, ""));
        assert!(source.check_saved().is_err(), "{name}");
        let jars = vec![Jar { name: name.into(), bytes: Arc::default() }];
        assert!(Program { jars, ..Program::default() }.check_saved().is_err(), "{name}");
    }
}
