use std::time::Duration;

use skewboost_vision::train::{
    Checkpoint, Error, Features, Settings, StopReason, Training, TrainingSet, infer_window, synthetic,
};
use skewboost_vision::{Cascade, Detector, GreyImage, Rect, Size};

use crate::{SCENE, WINDOW, evaluate, quick, scenes};

#[test]
fn sixty_positives_make_a_working_detector_of_either_family_also_as_xml() {
    let set = scenes(20);
    assert_eq!(set.objects(), 60);
    for features in [Features::Lbp, Features::Haar] {
        let cascade = Settings { features, ..quick() }.train(&set).unwrap().cascade;
        let evaluation = evaluate(&cascade);
        assert!(evaluation.average_precision() > 0.95, "{features:?}: {}", evaluation.average_precision());
        let (hits, wrong) = evaluation.counts(cascade.defaults().min_score.unwrap());
        assert!(hits >= 54 && wrong <= 15, "{features:?}: {hits} hits, {wrong} wrong");

        let exported = Cascade::from_xml(&cascade.to_xml()).unwrap();
        assert_eq!(exported.summary().stages, cascade.summary().stages);
        assert!(evaluate(&exported).average_precision() > 0.8, "{features:?}");
    }
}

#[test]
fn any_number_of_positives_is_used() {
    let (image, boxes) = synthetic::scene(SCENE, 1, 0).unwrap();
    let positives = |count| {
        let mut set = TrainingSet::new(Size::new(8, 8)).unwrap();
        (0..count).for_each(|_| set.add_object(image.view(), boxes[0]).unwrap());
        set.add_background(synthetic::scene(SCENE, 0, 1).unwrap().0);
        Training::new(&set, &quick()).unwrap().step().unwrap().unwrap().positives
    };
    assert!(positives(1) > 1000);
    assert_eq!(positives(9001), 9001);
}

#[test]
fn backgrounds_that_run_out_leave_a_usable_model_and_say_so() {
    let mut set = TrainingSet::new(WINDOW).unwrap();
    for (image, boxes) in (0..20).map(|seed| synthetic::scene(SCENE, 3, seed).unwrap()) {
        boxes.iter().for_each(|&rect| set.add_object(image.view(), rect).unwrap());
    }
    set.add_background(synthetic::scene(Size::new(100, 80), 0, 0).unwrap().0);
    let trained = Settings { effort: Some(0.05), ..quick() }.train(&set).unwrap();
    assert_eq!(trained.stop, StopReason::OutOfNegatives);
    assert!(evaluate(&trained.cascade).recall_at(60) > 0.8);
}

#[test]
fn blank_backgrounds_cause_no_endless_search() {
    let (image, boxes) = synthetic::scene(SCENE, 1, 0).unwrap();
    let mut set = TrainingSet::new(WINDOW).unwrap();
    set.add_object(image.view(), boxes[0]).unwrap();
    assert!(matches!(quick().train(&set), Err(Error::NoBackgrounds(WINDOW))));
    set.add_background(GreyImage::new(vec![7; 3600], Size::new(60, 60)).unwrap());
    assert_eq!(quick().train(&set).unwrap().stop, StopReason::OutOfNegatives);
    assert!(matches!(Settings { features: Features::Haar, ..quick() }.train(&set), Err(Error::NoBackgrounds(_))));
}

#[test]
fn a_checkpoint_resumes_to_the_same_model_on_any_number_of_threads() {
    let set = scenes(8);
    let mut first = Training::new(&set, &quick()).unwrap();
    (0..4).for_each(|_| assert!(first.step().unwrap().is_some()));
    let saved = serde_json::to_string(&first.checkpoint()).unwrap();
    let resume = |set: &TrainingSet, settings: Settings| {
        let mut training = Training::new(set, &settings)?;
        training.resume(serde_json::from_str::<Checkpoint>(&saved).unwrap())?;
        training.finish().map(|trained| trained.cascade)
    };
    let unbroken = first.finish().unwrap().cascade;
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| resume(&set, quick())).unwrap(), unbroken);
    }
    assert!(matches!(resume(&set, Settings { seed: 1, ..quick() }), Err(Error::Changed("settings"))));
    assert!(matches!(resume(&scenes(9), quick()), Err(Error::Changed("pictures or boxes"))));
}

#[test]
fn a_goal_or_a_budget_ends_training_early() {
    let set = scenes(10);
    let trained = Settings { frr: Some(0.02), far: Some(0.01), ..quick() }.train(&set).unwrap();
    assert_eq!((trained.stop, trained.cascade.defaults().min_score), (StopReason::GoalMet, None));
    assert!(trained.rates.frr <= 0.02 && trained.rates.far <= 0.01, "{:?}", trained.rates);

    let hurried = Settings { time: Some(Duration::from_nanos(1)), ..Settings::default() }.train(&set);
    assert!(matches!(hurried, Err(Error::OutOfTime { stages: 1 })));
}

#[test]
fn overlooked_objects_among_the_backgrounds_do_not_ruin_the_detector() {
    let mut set = TrainingSet::new(WINDOW).unwrap();
    for (image, boxes) in (0..20).map(|seed| synthetic::scene(SCENE, 3, seed).unwrap()) {
        boxes.iter().for_each(|&rect| set.add_object(image.view(), rect).unwrap());
    }
    (0..16).for_each(|seed| {
        set.add_background(synthetic::scene(SCENE, usize::from(seed % 2 == 0), 500 + seed).unwrap().0)
    });
    for seed in 0..2 {
        let trained = Settings { seed, ..quick() }.train(&set).unwrap();
        assert!(
            trained.rates.frr < 0.11 && evaluate(&trained.cascade).average_precision() > 0.85,
            "{:?}",
            trained.rates
        );
    }
}

#[test]
fn without_mirroring_the_mirror_image_is_no_object() {
    // A bright wedge that points one way, on a drawn background.
    let scene = |seed: u64, mirrored: bool| {
        let mut pixels = synthetic::scene(Size::new(80, 60), 0, seed).unwrap().0.pixels().to_vec();
        for (x, y) in (0..28usize).flat_map(|x| (0..28usize).map(move |y| (x, y))) {
            let inside = (3..25).contains(&x) && 2 * y.abs_diff(14) < if mirrored { 27 - x } else { x };
            pixels[(y + 16) * 80 + x + 26] = pixels[(y + 16) * 80 + x + 26] / 8 + if inside { 200 } else { 20 };
        }
        GreyImage::new(pixels, Size::new(80, 60)).unwrap()
    };
    let (mut set, rect) = (TrainingSet::new(WINDOW).unwrap(), Rect::new(26, 16, 28, 28));
    (0..20).for_each(|seed| set.add_object(scene(seed, false).view(), rect).unwrap());
    (0..4).for_each(|seed| set.add_background(synthetic::scene(SCENE, 0, seed).unwrap().0));
    let finds = |mirror: bool| {
        let detector = Detector::new(&Settings { mirror, ..quick() }.train(&set).unwrap().cascade, Default::default());
        let detector = detector.unwrap();
        [false, true]
            .map(|mirrored| detector.detect(scene(99, mirrored).view()).iter().any(|it| it.rect.overlap(rect) > 0.6))
    };
    assert_eq!((finds(true), finds(false)), ([true, true], [true, false]));
}

#[test]
fn boxes_of_another_shape_or_partly_outside_are_widened_and_padded() {
    let mut set = TrainingSet::new(WINDOW).unwrap();
    for (image, boxes) in (0..20).map(|seed| synthetic::scene(SCENE, 3, seed).unwrap()) {
        let narrow = |rect: &Rect| Rect { x: rect.x + rect.width / 4, width: rect.width / 2, ..*rect };
        set.add_scene(image, &boxes.iter().map(narrow).collect::<Vec<_>>()).unwrap();
    }
    let image = synthetic::scene(SCENE, 0, 0).unwrap().0;
    set.add_object(image.view(), Rect::new(-10, 170, 30, 30)).unwrap();
    assert_eq!(set.objects(), 61);
    assert!(evaluate(&quick().train(&set).unwrap().cascade).average_precision() > 0.9);
    let outside = set.add_object(image.view(), Rect::new(240, 0, 30, 30)).unwrap_err();
    assert_eq!(outside.to_string(), "the box 240 0 30 30 lies outside its image of 240x180");
}

#[test]
fn the_window_follows_the_median_box() {
    let window = |sizes: &[(usize, usize)]| infer_window(sizes.iter().map(|&(width, height)| Size::new(width, height)));
    assert_eq!(window(&[(90, 90), (36, 36), (400, 10)]), Some(Size::new(24, 24)));
    assert_eq!(window(&[(100, 40)]), Some(Size::new(48, 19)));
    assert_eq!(window(&[(40, 100)]), Some(Size::new(19, 48)));
    assert_eq!(window(&[(19, 19)]), Some(Size::new(19, 19)));
    assert_eq!(window(&[(1, 1)]), Some(Size::new(8, 8)));
    assert_eq!(window(&[]), None);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn any_box_that_touches_its_image_can_be_copied(
        (width, height) in (1..60usize, 1..60usize),
        (x, y, right, bottom) in (-5000..1i32, -50..1i32, 1..90i32, 1..5000i32),
        (across, down) in (3..12usize, 3..12usize),
    ) {
        let image = GreyImage::new(vec![100; width * height], Size::new(width, height)).unwrap();
        let mut set = TrainingSet::new(Size::new(across, down)).unwrap();
        set.add_object(image.view(), Rect::new(x, y, right - x, bottom - y)).unwrap();
        set.add_background(synthetic::scene(Size::new(40, 40), 0, 0).unwrap().0);
        proptest::prop_assert!(Training::new(&set, &quick()).unwrap().step().unwrap().is_some());
    }
}
