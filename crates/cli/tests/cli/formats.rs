//! Models that a release saved must open, and give the same results, in every later one.
//!
//! `formats/N/` holds models in format N, trained on made-up data. Beside each is what it printed for that folder's
//! input. Never regenerate them.

use std::fs;
use std::path::Path;

use crate::Folder;

#[test]
fn saved_models_of_every_kind_give_the_same_results() {
    let (saved, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1"), Folder::with(&[]));
    let names: Vec<String> =
        fs::read_dir(&saved).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.iter().for_each(|name| folder.write(name, fs::read(saved.join(name)).unwrap()));

    let models: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix(".expected")).collect();
    assert_eq!(models.len(), 11);
    for model in models {
        let found = folder.stdout(&match model.split('-').next().unwrap() {
            "classifier" => format!("predict {model} table.csv"),
            "online" => {
                folder.stdout(&format!("update {model} table.csv -o updated"));
                "predict updated table.csv".into()
            }
            "threshold" => format!("threshold apply {model} table.csv"),
            _ => format!("detect {model} scene.pgm --all"),
        });
        let expected = folder.read(&format!("{model}.expected"));
        let [found, expected] = [&found, &expected]
            .map(|csv| csv.split([',', '\n', '\r']).filter(|cell| !cell.is_empty()).collect::<Vec<_>>());
        assert_eq!(found.len(), expected.len(), "{model}");
        for (found, expected) in found.into_iter().zip(expected) {
            let close = found.parse::<f64>().is_ok_and(|found| (found - expected.parse::<f64>().unwrap()).abs() < 1e-6);
            assert!(close || found == expected, "{model}: {found} was {expected}");
        }
    }
}
