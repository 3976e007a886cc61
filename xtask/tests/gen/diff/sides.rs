//! Files, git revisions, Khronos tags and the working tree.

use super::{ADDITION, BREAK, outline};
use crate::download::{found, serve};
use crate::workspace::{SAMPLE, Workspace, assert_mentions};

#[test]
fn every_form_of_one_registry_is_the_same() {
    let workspace = Workspace::sample();
    workspace.commit("base");
    workspace.write("resaved", format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")));
    for sides in ["diff", "diff base", "diff cl.xml registry/api.json", "diff resaved HEAD"] {
        assert_mentions(&workspace.succeed(sides), &["No changes. Semver bump: none."]);
    }
}

#[test]
fn revisions_are_read_from_git_and_the_working_tree_from_disk() {
    let workspace = Workspace::with_edits(&[ADDITION]);
    workspace.commit("base");
    workspace.succeed("gen --registry new.xml --tag v1.1.0");
    let added = ["added cl_ext_withdrawn", "added CL_SPARE"];
    let report = workspace.report(&[]);
    assert_eq!(outline(&report), added);
    assert_mentions(&format!("{} {}", report["old"], report["new"]), &["git revision HEAD (", "working tree"]);

    workspace.commit("update");
    std::fs::remove_dir_all(workspace.path("generated")).unwrap();
    assert_eq!(outline(&workspace.report(&[])), [""; 0]);
    assert_eq!(outline(&workspace.report(&["HEAD~1", "update"])), added);
    assert_eq!(outline(&workspace.report(&["update", "base"])), ["removed cl_ext_withdrawn!", "removed CL_SPARE!"]);
}

#[test]
fn a_name_is_a_file_then_a_revision_then_a_tag() {
    let mut workspace = Workspace::with_edits(&[BREAK]);
    let newer = workspace.read("new.xml");
    serve(&mut workspace, found(&newer));
    assert_mentions(&workspace.succeed("diff cl.xml v2.0"), &["new: Khronos tag v2.0\n", "CL_TANGLED"]);
    workspace.commit("v2.0");
    assert_mentions(&workspace.succeed("diff cl.xml v2.0"), &["new: git revision v2.0 (", "No changes"]);
    workspace.write("v2.0", SAMPLE.replace(ADDITION.0, ADDITION.1));
    assert_mentions(&workspace.succeed("diff cl.xml v2.0"), &["new: file v2.0\n", "CL_SPARE"]);
    assert_mentions(
        &workspace.succeed("diff refs/tags/v2.0 khronos:v2.0"),
        &["old: git", "new: Khronos", "CL_TANGLED"],
    );
}

#[test]
fn a_defect_is_a_warning_that_names_its_entry() {
    let workspace = Workspace::with_edits(&[("<type>Canvas</type>*", "<type>Easel</type>*"), BREAK]);
    let output = workspace.succeed("diff cl.xml new.xml");
    assert_mentions(
        &output,
        &["warning: new.xml:", "`clDyeEXT`: `Easel` is not defined", "-   clDyeEXT", "CL_TANGLED"],
    );
}

#[test]
fn annotations_that_match_nothing_are_not_worth_a_warning() {
    let workspace = Workspace::sample();
    workspace.write("registry/annotations/later.toml", "format = 1\n[commands.clLater]\nsafe = true\n");
    assert_eq!(
        workspace.succeed("diff cl.xml"),
        "old: file cl.xml\nnew: working tree\nNo changes. Semver bump: none.\n"
    );
}

#[test]
fn a_side_that_cannot_be_read_is_an_error() {
    let workspace = Workspace::sample();
    workspace.write("cut.xml", &SAMPLE[..SAMPLE.len() / 2]);
    workspace.write("cut.json", "{\"format\": 1,");
    workspace.fail("diff cl.xml cut.xml", &["cut.xml:", "truncated"]);
    workspace.fail("diff cut.json cl.xml", &["cut.json:1:"]);
    for name in ["absent.xml", "v3.xml", "v3.json", "registry"] {
        workspace
            .fail(&format!("diff {name}"), &[&format!("`{name}` is not a file, a git revision, or a Khronos tag")]);
    }
    workspace.fail("diff khronos:../x", &["`../x` is not a tag"]);
    workspace.fail("diff", &["there is no HEAD"]);

    std::fs::remove_file(workspace.path("generated/api.txt")).unwrap();
    workspace.commit("early");
    assert_mentions(&workspace.run("diff early", 1), &["early has no generated/api.txt"]);
}
