//! Random ranges and boxes, valid or not, against an array on the host.

use clad::memory::Rect;
use clad::{Buffer, Queue, Result};
use fastrand::Rng;

const ROUNDS: usize = 300;

fn random_values(rng: &mut Rng, len: usize) -> Vec<u16> {
    (0..len).map(|_| rng.u16(..)).collect()
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn ranges_behave_as_they_do_on_a_slice() -> Result<()> {
    let (queue, mut rng) = (Queue::best()?, Rng::with_seed(1));
    let (mut model, source) = (random_values(&mut rng, 40), random_values(&mut rng, 40));
    let (mut buffer, source_buffer) = (Buffer::from_slice(&queue, &model)?, Buffer::from_slice(&queue, &source)?);
    let mut valid = 0;
    for _ in 0..ROUNDS {
        let start = rng.usize(..44);
        let range = start..(start + rng.usize(..20)).saturating_sub(2);
        let mut values = random_values(&mut rng, range.len());
        let outcome = match rng.u8(..5) {
            0 => buffer.write(&queue, range.clone(), &values),
            1 => buffer.fill(&queue, range.clone(), 7).map(|()| values.fill(7)),
            2 => buffer.map_mut(&queue, range.clone()).map(|mut mapping| mapping.copy_from_slice(&values)),
            3 => buffer
                .copy_from(&queue, range.clone(), &source_buffer, ..range.len())
                .map(|()| values.copy_from_slice(&source[..range.len()])),
            _ => buffer.read(&queue, range.clone(), &mut values),
        };
        assert_eq!(outcome.is_ok(), model.get(range.clone()).is_some(), "{range:?}: {outcome:?}");
        if let Some(part) = model.get_mut(range) {
            part.copy_from_slice(&values);
            valid += 1;
        }
        assert_eq!(buffer.to_vec(&queue)?, model);
    }
    assert!(ROUNDS / 3 < valid && valid < ROUNDS);
    Ok(())
}

/// A box in an array, which now and then sticks out of it.
struct Placement {
    shape: [usize; 3],
    origin: [usize; 3],
    size: [usize; 3],
}

impl Placement {
    fn random(rng: &mut Rng, size: [usize; 3]) -> Self {
        let origin = size.map(|_| rng.usize(..3));
        let mut shape = [0, 1, 2].map(|axis| origin[axis] + size[axis] + rng.usize(..3));
        if rng.u8(..6) == 0 {
            shape[rng.usize(..3)] /= 2;
        }
        Self { shape, origin, size }
    }

    fn rect(&self) -> Rect<3> {
        Rect::new(self.shape, self.origin, self.size)
    }

    fn indices(&self) -> Option<Vec<usize>> {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.origin[axis]..self.origin[axis] + self.size[axis]);
        let [width, height, depth] = self.shape;
        let fits = xs.end <= width && ys.end <= height && zs.end <= depth;
        let rows = zs.flat_map(|z| ys.clone().map(move |y| (z * height + y) * width));
        fits.then(|| rows.flat_map(|row| xs.clone().map(move |x| row + x)).collect())
    }
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn boxes_move_exactly_their_elements() -> Result<()> {
    let (queue, mut rng) = (Queue::best()?, Rng::with_seed(2));
    let mut valid = 0;
    for round in 0..ROUNDS {
        let size = [rng.usize(..6), rng.usize(1..4), rng.usize(1..4)];
        let (from, to) = (Placement::random(&mut rng, size), Placement::random(&mut rng, size));
        let [source, mut expected] = [&from, &to].map(|side| random_values(&mut rng, side.shape.iter().product()));
        let source_buffer = Buffer::from_slice(&queue, &source)?;
        let (mut on_host, mut on_device) = (expected.clone(), Buffer::from_slice(&queue, &expected)?);
        let outcome = match round % 3 {
            0 => source_buffer.read(&queue, from.rect().with_host(to.shape, to.origin), &mut on_host),
            1 => on_device.write(&queue, to.rect().with_host(from.shape, from.origin), &source),
            _ => on_device.copy_rect_from(&queue, to.rect(), &source_buffer, from.rect()),
        };
        let moves = from.indices().zip(to.indices());
        assert_eq!(outcome.is_ok(), moves.is_some(), "{:?} to {:?}: {outcome:?}", from.rect(), to.rect());
        if let Some((from, to)) = moves {
            from.into_iter().zip(to).for_each(|(from, to)| expected[to] = source[from]);
            valid += 1;
        }
        assert_eq!(if round % 3 == 0 { on_host } else { on_device.to_vec(&queue)? }, expected);
    }
    assert!(ROUNDS / 3 < valid && valid < ROUNDS);
    Ok(())
}
