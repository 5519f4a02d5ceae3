use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::fold::fold;
use super::*;
use crate::content::Contents;
use crate::host::Host;

fn query(text: &str) -> Query {
    Query::new(text, &Host::confined(Path::new("/home/dev")))
}

fn indexed(index: Index, texts: &[impl AsRef<[u8]>]) -> Arc<Index> {
    let index = Arc::new(index);
    let contents = Contents::watched_by([index.onlooker()]);
    texts.iter().for_each(|text| drop(contents.derived(text.as_ref())));
    index
}

fn is_near(remembered: &str, line: &str) -> bool {
    !indexed(Index::default(), &[line]).near(&query(remembered), || true).is_empty()
}

#[test]
fn case_accents_unicode_form_and_spacing_are_ignored() {
    for (remembered, text) in [
        ("ecole normale", "l'ÉCOLE\t  Normale"),
        ("año", "el an\u{303}o"),
        ("회의록", "\u{1112}\u{116c}\u{110b}\u{1174}\u{1105}\u{1169}\u{11a8}"),
        ("STRASSE 5", "Straße\u{a0}５"),
        ("don't stop", "Don’t\r\n   stop"),
    ] {
        assert!(query(remembered).is_in(text), "{remembered}");
    }
    assert!(!query("하").is_in("한"));
}

#[test]
fn a_misremembered_line_is_a_near_match() {
    let line = "⟨a|b⟩ is the tensor contraction of both indices";
    for remembered in [
        "tensor contarction",
        "contraction tensor",
        "tensor of indices",
        "the tensor contraction over both",
    ] {
        assert!(is_near(remembered, line), "{remembered}");
    }
    assert!(!is_near("vector product of both", line));
    assert!(is_near("배포는 금ㅇ", "다음 배포는 금요일 오후로 미룬다"));
    assert!(is_near("금요일 옿", "다음 배포는 금요일 오후로 미룬다"));
}

#[test]
fn the_match_is_located_in_the_line_as_it_was_written() {
    let line = "Ve\u{301}ase  la CAÑA aquí";
    let shown =
        |text| query(text).locate(line).into_iter().map(|range| &line[range]).collect::<Vec<_>>();
    assert_eq!(shown("vease la"), ["Ve\u{301}ase  la"]);
    assert_eq!(shown("aqui cana"), ["CAÑA", "aquí"]);
}

#[test]
fn a_long_line_is_cut_down_to_its_match() {
    let shown =
        snippet(&format!("{}the needle{}", "é ".repeat(5000), " x".repeat(5000)), &query("NEEDLE"));
    assert!(
        shown.starts_with('…')
            && shown.ends_with('…')
            && shown.contains("the needle")
            && shown.len() < 500
    );
}

const PIECES: &str =
    "(a|B|ab|É|e\u{301}|ß|ss|한|\u{1112}\u{1161}|´|\"|\\\\|K| | |\t|\u{a0}|\n|\r\n)";

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, max_global_rejects: 5000, ..crate::testing::seeded() })]

    #[test]
    fn every_fast_search_agrees_with_the_naive_one(
        texts in prop::collection::vec(prop::string::string_regex(&format!("{PIECES}{{0,30}}")).unwrap(), 1..6),
        (start, length) in (0..30usize, 1..24usize),
    ) {
        let remembered: String = texts[0].to_uppercase().chars().skip(start).take(length).collect();
        let query = query(&remembered);
        prop_assume!(!query.is_empty());
        let in_memory = indexed(Index::default(), &texts).literal(&query);
        let on_disk = indexed(Index::within(0), &texts).literal_on_disk(&query, || true);
        prop_assert_eq!(&in_memory, &on_disk);
        for text in &texts {
            let naive = fold(text).contains(&fold(&remembered));
            prop_assert_eq!(query.is_in(text), naive);
            prop_assert_eq!(in_memory.contains_key(&Digest::of(text.as_bytes())), naive);
        }
    }
}
