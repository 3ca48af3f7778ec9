//! What the help and the manual promise.

use testkit::{Sandbox, TOOLS, check_glb};

fn printed(tool: &str, args: &[&str]) -> String {
    let output = Sandbox::default().command(tool).args(args).output().unwrap();
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_tool_has_an_example_a_man_page_and_completions() {
    for tool in TOOLS {
        let (help, name) = (printed(tool, &["--help"]), format!("glb-{tool}"));
        assert!(help.split_once("Example").is_some_and(|(_, examples)| examples.contains(&name)), "{help}");
        let page = printed(tool, &["--generate", "man"]);
        assert!(page.split_once(".SH EXAMPLES").is_some_and(|(_, it)| it.contains(&format!("glb\\-{tool}"))), "{page}");
        for shell in ["bash", "zsh", "fish", "powershell"] {
            assert!(printed(tool, &["--generate", shell]).contains("skip-existing"));
        }
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_several_machines_runs_and_resumes() {
    let mut blocks = include_str!("../../docs/command-line.md").split("```sh\n");
    let recipe = blocks.find(|block| block.starts_with("parallel")).unwrap().split("```").next().unwrap();
    let script = format!("export PARALLEL_HOME=$PWD PARALLEL_SHELL=bash\n{recipe}");
    let (sandbox, knight) = (Sandbox::default(), include_bytes!("../../samples/knight.glb"));
    sandbox.write("raw/a bad one.glb", "<html>");
    sandbox.write("raw/sir knight.glb", knight);

    let run = sandbox.shell(&script);
    assert_eq!(run.status, 1, "the status counts the failed jobs: {}", run.stderr);
    assert_eq!(check_glb(&sandbox.read("done/sir knight.glb")).animations.len(), 2);
    assert!(sandbox.read("raw/sir knight.glb") == knight && !sandbox.path("done/a bad one.glb").exists());

    sandbox.write("done/sir knight.glb", "not made again");
    sandbox.write("raw/the last.glb", knight);
    sandbox.shell(&script);
    assert_eq!(sandbox.read("done/sir knight.glb"), b"not made again");
    check_glb(&sandbox.read("done/the last.glb"));
}
