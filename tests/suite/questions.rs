//! The questions that come from a run.

use mrlens::explain::{Question, question};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Scenario, samples};
use serde_json::{Value, json};

use crate::driver::sample;

fn asked(scenario: &Scenario, anchor: Value) -> Question {
    let trace = scenario.run_recorded(&RunHandle::default()).unwrap().remove(0);
    question(&trace, trace.resolve(&serde_json::from_value(anchor).unwrap())).unwrap()
}

fn on_text(job: &str, text: &str, options: Value) -> Scenario {
    let mut scenario = sample(job);
    scenario.set_input(mrlens::input::Input::from_texts([("in", text)]));
    scenario.options = serde_json::from_value(options).unwrap();
    scenario
}

#[track_caller]
fn offers(question: Question, right: &str, mistake: &str) {
    assert_eq!(question.choices[question.answer], right, "{question:?}");
    assert!(question.choices.iter().any(|choice| choice == mistake), "{question:?}");
}

#[test]
fn word_count_is_asked_with_its_usual_mistakes() {
    let job = on_text("wordcount", "a  b  a\na a a\n", json!({"mappers": 2, "combiner": true}));
    let ask = |anchor| asked(&job, anchor);
    offers(ask(json!({"phase": "map", "record": "in:1"})), "(a, 1) (b, 1) (a, 1)", "(a, 2) (b, 1)");
    offers(ask(json!({"phase": "map", "key": "a"})), "(a, 2)", "(a, 5)");
    offers(ask(json!({"phase": "shuffle", "key": "a"})), "2,  3", "1,  1,  1,  1,  1");
    offers(ask(json!({"phase": "reduce", "key": "a"})), "(a, 5)", "(a, 2)");
    offers(ask(json!({"phase": "output", "last": true})), "3 pairs", "6 pairs");
}

#[test]
fn a_self_join_is_asked_with_one_direction_and_a_sum_for_a_product() {
    let job = on_text("self-join", "child parent\na m\nb m\nc m\nm x\nm y\n", json!({}));
    let map = asked(&job, json!({"phase": "map", "key": "a"}));
    offers(map.clone(), "(m, child:a) (a, parent:m)", "(m, child:a)");
    offers(map, "(m, child:a) (a, parent:m)", "(m, parent:a) (a, child:m)");
    offers(asked(&job, json!({"phase": "reduce", "key": "m"})), "6 rows", "5 rows");
}

#[test]
fn no_question_offers_a_choice_twice_and_the_right_letter_varies() {
    let mut letters = [0; 6];
    for job in samples::catalog().iter().filter(|job| !job.is_java()) {
        for trace in sample(&job.name).run_recorded(&RunHandle::default()).unwrap() {
            for question in (0..=trace.steps.last()).filter_map(|step| question(&trace, step)) {
                let distinct: std::collections::BTreeSet<_> = question.choices.iter().collect();
                assert_eq!(distinct.len(), question.choices.len(), "{question:?}");
                letters[question.answer] += 1;
            }
        }
    }
    let all: usize = letters.iter().sum();
    assert!(letters.iter().all(|&count| 2 * count < all), "{letters:?}");
}
