//! Who did what, and what undoing it would write.

use super::session::{COMMITTED, Session, essay};
use crate::history::{History, StepError, prompt_id};
use crate::restore::{Caveat, Plan, with_passage};

fn text(content: &crate::content::Content) -> String {
    String::from_utf8(content.load().unwrap()).unwrap()
}

impl Session {
    /// The plan that undoes the newest step whose command has this text.
    fn undoing(&self, command: &str) -> Plan {
        let (steps, timeline) = self.steps();
        let is_it = |it: &str| it.contains(command);
        let step =
            steps.0.iter().find(|step| step.event().and_then(|it| it.command()).is_some_and(is_it));
        Plan::undoing(&steps.find(&step.unwrap().id, &timeline).unwrap(), &timeline, &self.host())
    }
}

/// Each file of the plan with its new text.
fn written(plan: &Plan) -> Vec<(&str, Option<String>)> {
    let rows = plan.included();
    rows.map(|row| (crate::disk::name(&row.path), row.new.as_ref().map(|it| text(&it.content))))
        .collect()
}

#[test]
fn a_command_is_undone_and_the_edit_after_it_stays() {
    let mut session = Session::after(COMMITTED);
    session
        .run("perl -pi -e 's/point 3 /POINT 3 /' plan.md src/tax.py")
        .edit("plan.md", "plan4\n", "four\n");
    let expected = [
        ("plan.md", Some(essay("plan").replace("plan4\n", "four\n"))),
        ("tax.py", Some(essay("tax"))),
    ];
    assert_eq!(written(&session.undoing("perl")), expected);
}

#[test]
fn a_conflict_and_a_file_without_a_copy_are_named_and_the_rest_goes_ahead() {
    let mut session = Session::after(&format!("{COMMITTED} step put unseen.md < <(essay unseen)"));
    session.run("perl -pi -e 's/point 3 /POINT 3 /' plan.md src/tax.py unseen.md; false && git push || true");
    let plan = session.edit("plan.md", "plan3\n", "three\n").undoing("perl");
    assert_eq!(written(&plan), [("tax.py", Some(essay("tax")))]);
    assert!(plan.rows()[0].has_conflict());
    assert_eq!(
        (plan.no_copy, plan.out_of_reach),
        (vec![session.home.path("project/unseen.md")], vec!["git push".into()])
    );
}

#[test]
fn a_file_that_grew_unlike_the_others_may_hold_unseen_work_and_is_left_out() {
    let story = "for it in a b c d; do step put $it.md < <(essay $it); done; step commit more
        step put d.md < <(essay d; echo typed by hand)";
    let mut session = Session::after(&format!("{COMMITTED} {story}"));
    let plan = session.run("perl -pi -e 's/point/POINT/' ?.md").undoing("perl");
    assert_eq!(plan.included().count(), 3);
    assert!(matches!(plan.rows()[3].caveats[..], [Caveat::HoldsOtherWork(_)]));
}

#[test]
fn a_moved_folder_goes_back_with_its_later_edits_and_the_files_that_no_store_saw() {
    let mut session = Session::after(&format!("{COMMITTED} step put src/unseen.py <<< unseen"));
    let plan = session.run("mv src lib").edit("lib/tax.py", "tax4\n", "four\n").undoing("mv");
    let edited = Some(essay("tax").replace("tax4\n", "four\n"));
    let expected = [
        ("tax.py", None),
        ("unseen.py", None),
        ("tax.py", edited),
        ("unseen.py", Some("unseen\n".into())),
    ];
    assert_eq!(written(&plan), expected);
    assert_eq!(plan.rows()[2].path, session.home.path("project/src/tax.py"));
}

#[test]
fn a_prompt_s_steps_are_undone_together_and_a_new_file_goes_only_if_unchanged() {
    let mut session = Session::after(COMMITTED);
    session
        .prompt("first")
        .write("a.md", "a\n")
        .write("b.md", "b\n")
        .edit("plan.md", "plan2\n", "two\n");
    session.prompt("second").edit("b.md", "b", "built on");
    let (steps, timeline) = session.steps();
    let first = steps.0[1].prompt().unwrap();
    let work = steps.find(&prompt_id(first), &timeline).unwrap();
    let plan = Plan::undoing(&work, &timeline, &session.host());
    assert_eq!((first.text().as_str(), work.steps.len()), ("first", 3));
    assert_eq!(written(&plan), [("a.md", None), ("plan.md", Some(essay("plan")))]);

    assert_eq!(steps.find("session-1", &timeline).unwrap().steps.len(), 4);
    assert_eq!(steps.find("step-zz", &timeline).unwrap_err(), StepError::Unknown);
}

#[test]
fn ids_outlast_later_work() {
    let mut session = Session::after(COMMITTED);
    let ids =
        |session: &Session| Vec::from_iter(session.steps().0.0.iter().map(|it| it.id.clone()));
    let before = ids(session.edit("plan.md", "plan2\n", "two\n").run("rm src/tax.py"));
    assert_eq!(ids(session.edit("plan.md", "two", "2"))[1..], before);
}

#[test]
fn a_passage_that_is_gone_comes_back_into_today_s_file() {
    let mut session = Session::after(COMMITTED);
    session.edit("plan.md", "plan2\n", "plan2\nan aside\nof two lines\n");
    session.edit("plan.md", "an aside\nof two lines\n", "").edit(
        "plan.md",
        "plan20\n",
        "plan20\nlater\n",
    );
    let (timeline, host) = (session.timeline(), session.host());
    let passages = History::new(&timeline, &host).passages(&session.home.path("project/plan.md"));
    let [passage] = &passages[..] else { panic!("{passages:?}") };
    let expected = essay("plan").replace("plan2\n", "plan2\nan aside\nof two lines\n") + "later\n";
    assert_eq!(text(&with_passage(passage).unwrap()), expected);
}
