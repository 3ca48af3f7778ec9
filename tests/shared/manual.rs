//! What the help and the manual promise.

use testkit::{Sandbox, TOOLS};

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
