//! Asks the GPU how it groups threads by itself.

use std::collections::BTreeMap;

use lanelab_protocol::gpu::{OwnWarps, Subgroup};
use lanelab_wgsl::interface::words;

use crate::{Error, Gpu};

/// The block that the course starts with: one warp and a quarter.
const THREADS: u32 = 40;
/// The size of `Answer` in the shader.
const ANSWER_WORDS: usize = 8;
const WIDEST: u32 = 128;

impl Gpu {
    pub async fn own_warps(&self) -> Result<OwnWarps, Error> {
        self.report.subgroup_sizes.ok_or(Error::NoSubgroups)?;
        // Browsers demand the directive, and naga refuses it.
        let directive = if cfg!(target_family = "wasm") { "enable subgroups;" } else { "" };
        let code = format!("{directive}\nconst THREADS = {THREADS};\n{}", include_str!("own_warps.wgsl"));
        let pipeline = self.compile(&code, None).await?;
        let answers = self.checked(|| self.probe(&pipeline)).await?;
        self.read(&[(&answers, 0..answers.size())], |bytes| group(&words(bytes).collect::<Vec<_>>())).await
    }

    fn probe(&self, pipeline: &wgpu::ComputePipeline) -> wgpu::Buffer {
        let answers = self.buffer(wgpu::BufferUsages::STORAGE, 4 * ANSWER_WORDS as u64 * u64::from(THREADS));
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: answers.as_entire_binding() }],
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        answers
    }
}

fn group(words: &[u32]) -> OwnWarps {
    let mut groups = BTreeMap::new();
    let mut widest = 0;
    for (&[a, b, c, d, width, lane, first_thread, _], thread) in words.as_chunks::<ANSWER_WORDS>().0.iter().zip(0..) {
        let width = width.min(WIDEST);
        let new = || Subgroup { threads: vec![None; width as usize], ballot: [a, b, c, d] };
        if let Some(place) = groups.entry(first_thread).or_insert_with(new).threads.get_mut(lane as usize) {
            *place = Some(thread);
        }
        widest = widest.max(width);
    }
    OwnWarps { threads: THREADS, width: widest, groups: groups.into_values().collect() }
}
