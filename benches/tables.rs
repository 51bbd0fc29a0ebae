//! Reading and writing tables and score lists.

use std::io;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use skewboost::io::{DecisionWriter, ScoreOptions, TableOptions, TableReader, TextColumn, read_scores, read_table};
use tempfile::NamedTempFile;

const FEATURES: usize = 50;

/// Normal features, with the label in the last column.
fn samples(rows: usize) -> Array2<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let cell = |(_, column)| if column < FEATURES { rng.sample(StandardNormal) } else { rng.random_bool(0.3).into() };
    Array2::from_shape_fn((rows, FEATURES + 1), cell)
}

fn csv(samples: &Array2<f32>) -> String {
    let header = (0..FEATURES).map(|column| format!("f{column},")).chain(["label\n".into()]);
    let cells = samples.indexed_iter().map(|((_, column), value)| match column {
        FEATURES => format!("{value}\n"),
        _ => format!("{value},"),
    });
    header.chain(cells).collect()
}

fn npy(samples: &Array2<f32>) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {:?}}}", samples.dim());
    let mut bytes = [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat();
    bytes.extend(samples.iter().flat_map(|value| value.to_le_bytes()));
    bytes
}

fn file(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn tables(criterion: &mut Criterion) {
    let options = TableOptions::default();
    for rows in [1_000, 200_000] {
        let samples = samples(rows);
        let text = csv(&samples);
        let european = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
        let forms = [("csv", text.into_bytes()), ("decimal commas", european.into_bytes()), ("npy", npy(&samples))];

        let mut group = criterion.benchmark_group(format!("table of {rows} rows"));
        for (form, bytes) in forms {
            let file = file(&bytes);
            group.sample_size(10).throughput(Throughput::Bytes(bytes.len() as u64));
            group.bench_function(format!("read {form}"), |b| b.iter(|| read_table(&file, &options).unwrap()));
            group.bench_function(format!("stream {form}"), |b| {
                b.iter(|| TableReader::unlabelled(&file, &options, &[]).unwrap().map(Result::unwrap).count())
            });
        }
    }
}

fn scores(criterion: &mut Criterion) {
    const ROWS: usize = 1_000_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let scores: Vec<f64> = (0..ROWS).map(|_| rng.sample(StandardNormal)).collect();
    let labels: [TextColumn; 1] = [(0..ROWS).map(|_| if rng.random_bool(0.3) { "1" } else { "0" }).collect()];
    let write = |output: &mut dyn io::Write| {
        DecisionWriter::new(output, &["label".into()]).and_then(|mut writer| writer.write(&scores, &labels)).unwrap();
    };
    let mut file = NamedTempFile::new().unwrap();
    write(&mut file);

    let mut group = criterion.benchmark_group("a million scores");
    group.sample_size(10).throughput(Throughput::Elements(ROWS as u64));
    group.bench_function("write", |b| b.iter(|| write(&mut io::sink())));
    group.bench_function("read", |b| b.iter(|| read_scores(&file, &ScoreOptions::default()).unwrap()));
}

criterion_group!(benches, tables, scores);
criterion_main!(benches);
