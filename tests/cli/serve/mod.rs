#[cfg(target_os = "linux")]
mod fuzz;

use serde_json::{Value, json};

use crate::support::{BINARY, Outcome, Sandbox, project};

const MODULE: &str =
    "define i32 @f(i32 %x) {\n  %c = add i32 2, 3\n  %r = mul i32 %x, %c\n  ret i32 %r\n}\n";

fn replies(lines: &[String]) -> Vec<Value> {
    let outcome = Sandbox::new().pipe(&["serve"], lines.join("\n"));
    outcome.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_request_is_answered_under_its_id() {
    let requests = [
        json!({ "id": 1, "command": "check", "source": MODULE, "target": MODULE.replace("2, 3", "2, 4") }),
        json!({ "id": "two", "command": "check", "source": MODULE, "passes": "ipsccp" }),
        json!({ "id": [3], "command": "opt", "module": MODULE, "passes": "ipsccp" }),
        json!({ "id": 4, "command": "run", "module": MODULE, "entry": "f", "args": ["247"] }),
    ];
    let replies = replies(&requests.each_ref().map(Value::to_string));
    assert!(
        replies.iter().map(|reply| &reply["id"]).eq(requests.iter().map(|request| &request["id"]))
    );
    assert_eq!(replies[0]["result"]["witness"]["kind"], "value");
    assert_eq!(replies[1]["result"]["verdict"], "agree");
    assert!(replies[2]["result"]["module"].as_str().unwrap().contains("mul i32 %x, 5"));
    assert!(replies[3]["result"].to_string().contains("1235"));
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on() {
    let cases = [
        ("{".to_owned(), "not a JSON object"),
        (json!({ "command": "dance" }).to_string(), "unknown variant"),
        (
            json!({ "command": "check", "source": MODULE, "against": "cat" }).to_string(),
            "unknown field `against`",
        ),
        (json!({ "command": "check", "source": "define" }).to_string(), "source:1"),
        (
            json!({ "command": "opt", "module": MODULE, "passes": "nonesuch" }).to_string(),
            "nonesuch",
        ),
    ];
    let replies = replies(&cases.each_ref().map(|case| case.0.clone()));
    assert_eq!(replies.len(), cases.len());
    for (reply, (_, complaint)) in replies.iter().zip(cases) {
        assert!(reply["error"].as_str().unwrap().contains(complaint), "{reply}");
    }
}

#[test]
fn a_field_that_cannot_be_read_does_not_lose_the_id() {
    let deep = "[".repeat(1000) + &"]".repeat(1000);
    let lines = ["1e999", r#""\ud800""#, &deep]
        .map(|value| format!(r#"{{"command": "run", "module": {value}, "id": 7}}"#));
    let replies = replies(&[&lines[..], &["[7]".to_owned()]].concat());
    let ids: Value = replies.iter().map(|reply| reply["id"].clone()).collect();
    assert_eq!(ids, json!([7, 7, 7, null]));
    assert!(replies[0]["error"].as_str().unwrap().starts_with("bad request: number out of range"));
}

#[test]
fn a_source_is_decoded_as_a_file_is() {
    let request =
        json!({ "command": "check", "source": format!("\u{feff}{MODULE}"), "target": MODULE });
    assert_eq!(replies(&[request.to_string()])[0]["result"]["verdict"], "agree");
}

#[test]
#[ignore = "needs python3"]
fn the_toy_pass_is_caught() {
    let output = std::process::Command::new("python3")
        .args([&project("examples/serve/toy_pass.py"), BINARY])
        .output();
    Outcome::from(output.unwrap()).exits(0).prints("udiv: agree").prints("sdiv: counterexample");
}

#[test]
fn gen_and_check_give_what_the_commands_print() {
    let sandbox = Sandbox::new();
    let requests = [
        json!({ "command": "gen", "seed": 5, "aim": "loops", "llvm": 14 }),
        json!({ "command": "check", "source": MODULE, "passes": "ipsccp,ipconstprop", "each_pass": true }),
    ];
    let replies = replies(&requests.each_ref().map(Value::to_string));
    assert_eq!(
        replies[0]["result"]["module"],
        sandbox.run(&["gen", "--seed=5", "--aim=loops", "--llvm=14"]).stdout
    );
    let printed = sandbox
        .pipe(&["check", "-", "--passes=ipsccp,ipconstprop", "--each-pass", "--json"], MODULE);
    assert_eq!(replies[1]["result"], serde_json::from_str::<Value>(&printed.stdout).unwrap());
}

#[test]
fn a_question_without_its_answer_ends_only_its_own_request() {
    let reduce = |id| json!({ "id": id, "command": "reduce", "source": MODULE }).to_string();
    let lines =
        [reduce(1), r#"{"cancel": "bored"}"#.into(), reduce(2), "[]".into(), reduce(3), reduce(4)];
    let replies = replies(&lines);
    assert_eq!(replies.len(), 8);
    for (index, why) in
        ["bored", "expected a map", "the next request came first", "closed"].into_iter().enumerate()
    {
        let (question, reply) = (&replies[2 * index], &replies[2 * index + 1]);
        assert_eq!((&question["id"], &question["optimize"]), (&json!(index + 1), &json!(MODULE)));
        assert!(
            reply["id"] == index + 1 && reply["error"].as_str().unwrap().contains(why),
            "{reply}"
        );
    }
}
