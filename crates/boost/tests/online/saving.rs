//! Saving and resuming.

use std::fmt::Debug;

use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skewboost_boost::Reweighting;
use skewboost_weak::OnlineGaussian;

use super::*;

fn to_bytes(model: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(model, bincode::config::standard()).unwrap()
}

/// The model as read back from bincode and from JSON.
fn reloaded<T: Serialize + DeserializeOwned>(model: &T) -> [T; 2] {
    let binary = bincode::serde::decode_from_slice(&to_bytes(model), bincode::config::standard()).unwrap().0;
    [binary, serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap()]
}

#[test]
fn resuming_equals_not_stopping() {
    fn check<L: OnlineLearner + Debug + PartialEq + Serialize + DeserializeOwned>(blank: L) {
        let settings = OnlineSettings { half_life: Some(700.0), ..settings() };
        let halfway = taught(OnlineBooster::new(blank, WIDTH, settings).unwrap(), &data(1234, 0));
        let rest = data(1000, 1);
        for resumed in reloaded(&halfway) {
            assert_eq!(taught(resumed, &rest), taught(halfway.clone(), &rest));
        }
    }
    check(OnlineStump::default());
    check(OnlineGaussian::default());
}

#[test]
fn the_state_stops_growing() {
    let early = taught(blank(settings()), &data(5000, 0));
    let late = taught(early.clone(), &data(50_000, 1));
    assert!(to_bytes(&late).len() < to_bytes(&early).len() * 101 / 100);
}

#[test]
fn bad_settings_in_a_file_are_refused() {
    let text = serde_json::to_string(&blank(settings())).unwrap().replace("\"lambda\":1.0", "\"lambda\":-1.0");
    assert!(serde_json::from_str::<OnlineBooster>(&text).unwrap_err().to_string().contains("-1"));
}

/// A preceding score, a row, a label and a weight.
type Awkward = (f64, [f32; 2], bool, f64);

fn awkward_sample() -> impl Strategy<Value = Awkward> {
    use prop::sample::select;
    let odd = vec![0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-45];
    let value = || prop_oneof![-3.0f32..3.0, select(odd.clone())];
    let weight = prop_oneof![9 => 0.0..2.0, 1 => select(vec![0.0, 1e-300, 1e300])];
    (select(vec![0.0, 0.0, 1.5, -1000.0, 1000.0]), [value(), value()], any::<bool>(), weight)
}

fn stays_sound<L>(blank: L, settings: OnlineSettings, stream: &[Awkward])
where
    L: OnlineLearner + Debug + PartialEq + Serialize + DeserializeOwned,
{
    let mut model = OnlineBooster::new(blank, 2, settings).unwrap();
    for (preceding, row, label, weight) in stream {
        assert!(model.learn_after(*preceding, row, *label, *weight).unwrap().is_finite());
        assert_eq!(model.classifier().unwrap().score(row), model.score(row));
    }
    reloaded(&model).iter().for_each(|copy| assert_eq!(copy, &model));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn awkward_streams_keep_the_state_finite(
        stream in prop::collection::vec(awkward_sample(), 0..200),
        criterion in prop::sample::select(vec![Criterion::rates(1e-6), Criterion::rates(1.0), Criterion::risk(1e6)]),
        reweighting in prop::sample::select(vec![Reweighting::OzaRussell, Reweighting::Polarity]),
        half_life in prop::option::of(1.0..50.0),
    ) {
        let settings = OnlineSettings { rounds: 5, criterion, reweighting, half_life, ..settings() };
        stays_sound(OnlineStump::default(), settings, &stream);
        stays_sound(OnlineGaussian::default(), settings, &stream);
    }
}
