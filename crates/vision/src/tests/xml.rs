//! Reading, writing and refusing cascade files.

use super::*;
use crate::{Detector, limits};

const NEW: &str = "<?xml version=\"1.0\"?>
<opencv_storage><cascade><stageType>BOOST</stageType><featureType>HAAR</featureType>
<width>12</width><height>10</height>
<stages><_><stageThreshold>-5.e-001</stageThreshold><weakClassifiers><_>
<internalNodes>1 0 0 0.25 -1 -2 1 -0.5</internalNodes>
<leafValues>-1. 2. 3.</leafValues></_></weakClassifiers></_></stages>
<features><_><rects><_>0 0 12 10 -1.</_><_>0 0 6 10 2.</_></rects></_>
<_><rects><_>4 1 4 4 -1.</_><_>4 1 2 4 2.</_></rects><tilted>1</tilted></_></features>
</cascade></opencv_storage>";

const OLD: &str = "<opencv_storage><any type_id=\"opencv-haar-classifier\"><size>12 10</size><stages><_><trees><_>
<_><feature><rects><_>0 0 12 10 -1.</_><_>0 0 6 10 2.</_></rects><tilted>0</tilted></feature>
  <threshold>0.25</threshold><left_node>1</left_node><right_val>-1</right_val></_>
<_><feature><rects><_>4 1 4 4 -1.</_><_>4 1 2 4 2.</_></rects><tilted>1</tilted></feature>
  <threshold>-0.5</threshold><left_val>2</left_val><right_val>3</right_val></_>
</_></trees><stage_threshold>-0.5</stage_threshold><parent>-1</parent><next>-1</next></_></stages></any></opencv_storage>";

#[test]
fn every_spelling_of_a_cascade_reads_the_same() {
    let spellings = [
        OLD.into(),
        format!("\u{feff}{}", NEW.replace('\n', "\r\n")).into(),
        lists::utf16(NEW),
        NEW.replace("0.25 ", "0.25 <!-- a <b> ---- c -->\t").replace("<stages>", "<stages><!-- 0 -->").into(),
        [b"<!-- Andr\xe9 -->\n", OLD.as_bytes()].concat(),
    ];
    let (file, expected) = (tempfile::NamedTempFile::new().unwrap(), Cascade::from_xml(NEW).unwrap());
    assert_eq!((expected.window(), expected.summary().tree_nodes), (Size::new(12, 10), 2));
    for bytes in spellings {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(Cascade::read_xml(&file).unwrap(), expected);
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let nested = "<a>".repeat(1_000_000);
    for (from, to, expected) in [
        ("-2 1 -0.5", "-2 2 -0.5", "line 5: there is no feature 2"),
        ("-2 1 -0.5", "-2 -1 -0.5", "line 5: \"-1\" is not a whole number"),
        ("-1 -2 1", "1 -2 1", "line 5: node 1 leads to Node(1), which makes a cycle"),
        ("-1 -2 1", "-1 -3 1", "line 5: node 1 leads to Leaf(3), which does not exist"),
        (" -0.5<", "<", "line 5: found 7 values, but each node takes 4"),
        (" 3.<", "<", "line 5: a tree of 2 nodes needs 3 leaves"),
        (" 3.<", " 1e99<", "line 6: \"1e99\" is not a finite number"),
        ("0.25", "0,25", "line 5: \"0,25\" is not a finite number"),
        ("0 0 6 10", "7 0 6 10", "line 7: this feature reaches outside the 12x10 window"),
        ("4 1 4 4", "3 1 4 4", "line 8: this feature reaches outside"),
        ("4 1 4 4", "4 3 4 4", "line 8: this feature reaches outside"),
        ("HAAR", "HOG", "line 2: \"HOG\" is not supported"),
        ("<width>12", "<width>99999", "line 2: a window of 99999x10 is not supported"),
        ("<height>10</height>", "", "line 2: this element needs a <height>"),
        ("</stages>", "</stage>", "line 6: "),
        ("</cascade></opencv_storage>", "", "line 9: the file is cut off"),
        ("<stages>", &nested, "line 4: elements nest past the limit of 32"),
        ("<?xml", "%YAML", "line 1: this is not XML"),
    ] {
        let message = message(&Cascade::from_xml(&NEW.replace(from, to)).expect_err(expected));
        assert!(message.starts_with(expected), "{message}");
    }
    assert!((0..NEW.len()).all(|end| Cascade::from_xml(&NEW[..end]).is_err()));
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::TEXT_BYTES + 1).unwrap();
    assert!(message(&Cascade::read_xml(&file).unwrap_err()).contains("limit of 128 MiB"));
}

#[test]
fn written_files_give_the_same_boxes_and_their_repeats_are_read_once() {
    let (image, mut carried) = (noise(Size::new(90, 70), &mut Random::seed_from_u64(0)), 0);
    let boxes = |cascade: &Cascade| {
        let found = Detector::new(cascade, raw()).unwrap().detect(image.view());
        found.iter().map(|found| found.rect).collect::<std::collections::BTreeSet<_>>()
    };
    for seed in 0..20 {
        let cascade = random_cascade(seed, Quirks::OpenCv);
        let read = Cascade::from_xml(&cascade.to_xml()).unwrap();
        assert_eq!(read.summary(), cascade.summary());
        assert_eq!(boxes(&read), boxes(&cascade));
        assert_eq!(read.to_xml(), cascade.to_xml());
        carried += usize::from(read.summary().carries_score);
    }
    assert!(carried > 10);
}

#[test]
fn coefficients_constants_and_the_bias_survive_writing() {
    let constant = Term { classifier: Tree::<Lbp>::new(Vec::new(), vec![2.0]).unwrap(), coefficient: 0.25 };
    let image = noise(Size::new(10, 10), &mut Random::seed_from_u64(0));
    for (bias, found) in [(-0.5, 1), (-0.5001, 0)] {
        let model = Model::new(vec![constant.clone()], Vec::new(), bias).unwrap();
        let cascade = Cascade::new(image.size(), Classifiers::Lbp(model), Quirks::None).unwrap();
        for cascade in [Cascade::from_xml(&cascade.to_xml()).unwrap(), cascade] {
            assert_eq!(Detector::new(&cascade, raw()).unwrap().detect(image.view()).len(), found);
        }
    }
}

#[test]
fn json_reads_back_exactly_and_is_checked() {
    for cascade in [random_cascade(0, Quirks::None), random_cascade(1, Quirks::OpenCv)] {
        let mut json = serde_json::to_value(&cascade).unwrap();
        assert_eq!(serde_json::from_str::<Cascade>(&serde_json::to_string(&cascade).unwrap()).unwrap(), cascade);
        json["window"]["width"] = 3.into();
        assert!(serde_json::from_value::<Cascade>(json).unwrap_err().to_string().contains("does not fit the window"));
    }
}
