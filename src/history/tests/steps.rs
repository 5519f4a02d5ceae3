//! Who did what, and what undoing it would write.

use super::session::{COMMITTED, Session, essay};
use crate::history::{History, StepError, prompt_id};
use crate::restore::{Caveat, Passage, Plan, RestoreRequest};
use crate::shell::CheckKind;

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

    pub fn restoring(&self) -> Plan {
        let request = RestoreRequest::Folder(self.home.path("project"), self.losses());
        request.plan(&self.timeline(), &self.host()).unwrap().unwrap()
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
fn a_command_is_read_in_the_language_of_its_shell() {
    let mut session = Session::after(&format!("{COMMITTED} step put drafts/one.md < <(essay one)"));
    session.run("ls").run_powershell("ri drafts -Recurse", "rm -r drafts");
    session.run_powershell("& git push; & pytest", "true");
    let (steps, timeline) = session.steps();
    let removal = steps.0.iter().find(|step| step.event().is_some()).unwrap();
    assert!(matches!(&removal.files[..], [it] if it.path.ends_with("drafts") && it.may_be_folder));
    assert_eq!(steps.work("session-1", &timeline).outside_effects(), ["git push"]);
    assert_eq!(timeline.events[0].check().map(|it| it.kind), Some(CheckKind::Test));
}

#[test]
fn a_conflict_and_a_file_without_a_copy_are_named_and_the_rest_goes_ahead() {
    let mut session = Session::after(&format!("{COMMITTED} step put unseen.md < <(essay unseen)"));
    session.run("perl -pi -e 's/point 3 /POINT 3 /' plan.md src/tax.py unseen.md; false && git push || true");
    let plan = session.edit("plan.md", "POINT", "Point").undoing("perl");
    assert_eq!(written(&plan), [("tax.py", Some(essay("tax")))]);
    assert!(plan.rows()[0].caveats.contains(&crate::restore::Caveat::Conflict));
    assert_eq!(
        (plan.no_copy, plan.out_of_reach),
        (vec![session.home.path("project/unseen.md")], vec!["git push".into()])
    );
}

#[test]
fn a_command_is_credited_only_with_what_it_explains() {
    let typed = "typed by hand, which took a while\nand a second line\n";
    let essay = essay("plan");
    let script = "perl -pi -e 'tr/a-z/n-za-m/ if /point (3|20) /' plan.md";
    let reworded = essay.replace("is plan9", "is mine");
    let cases = [
        ("sed -i 's/point 20/item 20/' plan.md", reworded + typed),
        ("find . -name '*.md' -exec sed -i '/point 3 /d' {} +", essay.clone() + typed),
        ("perl -pi -e '$_ = uc if /point (3|20) /' plan.md", essay.clone() + typed),
        ("sed -i 5d plan.md", typed.to_owned() + &essay),
        ("grep -v plan7 plan.md > new && mv new plan.md", essay.clone() + typed),
        (
            "perl -pi -e '$_ = ucfirst' plan.md; sed -i 's/^Typed/typed/; s/^And/and/' plan.md",
            essay.clone() + typed,
        ),
    ];
    for (command, before) in cases {
        let mut session = Session::after(COMMITTED);
        session.home.write("project/plan.md", &before);
        let plan = session.run(command).undoing(command);
        assert_eq!(written(&plan), [("plan.md", Some(before))], "{command}");
        assert!(matches!(plan.rows()[0].caveats[0], Caveat::AdditionsStay(2.., _)), "{command}");
    }
    // Lines that are all new, or that adjoin lines changed beyond knowing, may be anyone's.
    for command in [script, "date >> plan.md"] {
        let mut session = Session::after(COMMITTED);
        session.home.write("project/plan.md", essay.clone() + typed);
        let plan = session.run(command).undoing(command);
        assert_eq!(
            (written(&plan), &plan.rows()[0].caveats[..]),
            (vec![], &[Caveat::HoldsOtherWork][..])
        );
    }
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
    let passages =
        Passage::all_of(&History::new(&timeline, &host), &session.home.path("project/plan.md"));
    let [passage] = &passages[..] else { panic!("{passages:?}") };
    let expected = essay("plan").replace("plan2\n", "plan2\nan aside\nof two lines\n") + "later\n";
    assert_eq!(text(&passage.put_back().unwrap()), expected);
}

#[test]
fn a_restore_keeps_the_wanted_change_of_the_write_that_dropped_a_block() {
    let mut session = Session::after(COMMITTED);
    let [plan, block, end] = ["plan", "block", "end"].map(essay);
    session.write("guide.md", &format!("needs 1.46\n{plan}{block}{end}"));
    session.write("guide.md", &format!("needs 1.56\n{plan}{end}"));
    let expected = format!("needs 1.56\n{plan}{block}{end}");
    assert_eq!(written(&session.restoring()), [("guide.md", Some(expected))]);
}

#[test]
fn an_agent_s_failed_repairs_do_not_block_the_good_copy() {
    let mut session = Session::after(COMMITTED);
    session.edit("plan.md", "plan2\n", "two\n");
    let good = session.text("plan.md");
    session.write("plan.md", "a stub\nof two lines\n").edit(
        "plan.md",
        "stub\n",
        "stub\nwith more\n",
    );
    assert_eq!(written(&session.restoring()), [("plan.md", Some(good.clone()))]);
    session.run("cp src/tax.py plan.md");
    assert_eq!(written(&session.restoring()), [("plan.md", Some(good))]);
}
