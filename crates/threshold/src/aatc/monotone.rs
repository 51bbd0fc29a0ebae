//! Smoothed pool-adjacent-violators (Burdakov and Sysoev).

/// Neighbouring points that share one fitted value.
struct Block {
    size: usize,
    sum: f64,
    value: f64,
}

/// The x that never falls and minimises Σ (xⱼ − targetⱼ)² + α Σ (xⱼ − xⱼ₋₁)².
pub(super) fn smooth_rising_fit(target: &[f64], alpha: f64) -> Vec<f64> {
    let mut blocks: Vec<Block> = target.iter().map(|&sum| Block { size: 1, sum, value: 0.0 }).collect();
    loop {
        solve(&mut blocks, alpha);
        let before = blocks.len();
        blocks.dedup_by(|next, block| {
            let falls = next.value < block.value;
            if falls {
                *block = Block { size: block.size + next.size, sum: block.sum + next.sum, value: next.value };
            }
            falls
        });
        if blocks.len() == before {
            return blocks.iter().flat_map(|block| std::iter::repeat_n(block.value, block.size)).collect();
        }
    }
}

/// Sets the values that are best without the constraint. The system is tridiagonal, with −α off the diagonal.
fn solve(blocks: &mut [Block], alpha: f64) {
    let last = blocks.len() - 1;
    let mut pulls = Vec::with_capacity(blocks.len());
    let (mut pull, mut value) = (0.0, 0.0);
    for (i, block) in blocks.iter_mut().enumerate() {
        let neighbours = f64::from(u8::from(i > 0) + u8::from(i < last));
        let pivot = block.size as f64 + alpha * (neighbours - pull);
        (pull, value) = (alpha / pivot, (block.sum + alpha * value) / pivot);
        block.value = value;
        pulls.push(pull);
    }
    for i in (0..last).rev() {
        blocks[i].value += pulls[i] * blocks[i + 1].value;
    }
}
