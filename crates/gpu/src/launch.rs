//! Running one grid.

use lanelab_ir::Address;
use lanelab_wgsl::interface::{AllocationTable, Dispatch, Placement, Status, binding};
use lanelab_wgsl::{LeftOpen, Printed, Shader, Stop};
use wgpu::BufferUsages;

use crate::{Error, Gpu};

/// Room for what a launch prints, before it is formatted.
const PRINT_BYTES: u64 = 16 << 20;
/// As `cudaMalloc` aligns. It also suits a uniform buffer's dynamic offsets.
const ALIGNMENT: u64 = 256;

/// A piece of the program's memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub base: Address,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub shader: &'a Shader,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The bits of each of the kernel's parameters.
    pub arguments: &'a [u64],
    /// All that the kernel may touch, each once.
    pub memory: &'a [Allocation],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Why the kernel did not finish. Then there is no `memory`.
    pub stop: Option<Stop>,
    pub left_open: Vec<LeftOpen>,
    pub prints: Vec<Printed>,
    /// The launch's allocations afterwards, in the same order.
    pub memory: Vec<Allocation>,
    /// The time of each repeat, if the GPU can tell.
    pub nanoseconds: Vec<f64>,
}

/// A launch's buffers on the GPU.
struct Resources {
    placements: Vec<Placement>,
    heap: wgpu::Buffer,
    report: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    /// The workgroups of each dispatch.
    pieces: Vec<[u32; 3]>,
}

impl Gpu {
    pub async fn run(&mut self, launch: Launch<'_>) -> Result<Outcome, Error> {
        self.repeat(launch, 1, 1).await
    }

    /// Times `repeats` batches of `batch` launches. Each starts from the memory that the one before it left.
    pub async fn repeat(&mut self, launch: Launch<'_>, repeats: u32, batch: u32) -> Result<Outcome, Error> {
        let (placements, bytes) = place(launch.memory);
        // The buffer that it is read back through also holds the status and the times.
        let limit = self.report.max_buffer_bytes - (64 << 10);
        if bytes > limit {
            return Err(Error::TooMuchMemory { bytes, limit });
        }
        let pipeline = self.kernel_pipeline(&launch.shader.listing.code).await?;
        let resources = self.checked(|| self.upload(launch, placements, bytes)).await?;
        let times = self.checked(|| self.submit(&pipeline, &resources, repeats, batch)).await?;
        let outcome = self.collect(launch.shader, &resources, &times, batch).await;
        // A browser would hold on to them until it next collects garbage.
        [resources.heap, resources.report].iter().for_each(wgpu::Buffer::destroy);
        outcome
    }

    fn upload(&self, launch: Launch<'_>, placements: Vec<Placement>, heap_bytes: u64) -> Resources {
        let heap = self.buffer(BufferUsages::STORAGE, heap_bytes);
        for (placement, allocation) in placements.iter().zip(launch.memory) {
            self.write(&heap, placement.offset, &allocation.bytes);
        }
        let print_bytes = if launch.shader.prints.is_empty() { 4 } else { PRINT_BYTES };
        let report = self.buffer(BufferUsages::STORAGE, Status::BYTES + print_bytes);
        let table = AllocationTable::new(&placements);
        let (dispatches, pieces) = self.split_grid(launch, table.mask);
        let dispatches = self.buffer_of(BufferUsages::UNIFORM, &dispatches);
        let arguments = self.buffer_of(BufferUsages::UNIFORM, &launch.shader.argument_bytes(launch.arguments));
        let table = self.buffer_of(BufferUsages::STORAGE, &table.bytes);
        let one_dispatch =
            wgpu::BufferBinding { buffer: &dispatches, offset: 0, size: Dispatch::BYTES.try_into().ok() };
        let entries = [
            (binding::DISPATCH, wgpu::BindingResource::Buffer(one_dispatch)),
            (binding::ARGUMENTS, arguments.as_entire_binding()),
            (binding::TABLE, table.as_entire_binding()),
            (binding::HEAP, heap.as_entire_binding()),
            (binding::REPORT, report.as_entire_binding()),
        ];
        let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        let bindings = self.device.create_bind_group(&descriptor);
        Resources { placements, heap, report, bindings, pieces }
    }

    /// CUDA's grids are wider than WebGPU's, though no taller or deeper. Gives each piece's uniforms and its size.
    fn split_grid(&self, launch: Launch<'_>, table_mask: u32) -> (Vec<u8>, Vec<[u32; 3]>) {
        let Launch { grid: grid @ [width, height, depth], block, shader, .. } = launch;
        // About a second of one thread's time.
        let loop_budget = if self.report.software { 1 << 22 } else { 1 << 24 };
        let step = self.report.max_blocks_per_dimension / shader.workgroups_per_block;
        let (mut uniforms, mut pieces) = (Vec::new(), Vec::new());
        for first in (0..width).step_by(step as usize) {
            uniforms.extend(Dispatch { grid, block, first_block: [first, 0, 0], loop_budget, table_mask }.to_bytes());
            uniforms.resize(uniforms.len().next_multiple_of(ALIGNMENT as usize), 0);
            pieces.push([step.min(width - first) * shader.workgroups_per_block, height, depth]);
        }
        (uniforms, pieces)
    }

    /// Returns a buffer that will hold the start and end of each repeat, or zeros if the GPU cannot time them.
    fn submit(
        &self,
        pipeline: &wgpu::ComputePipeline,
        resources: &Resources,
        repeats: u32,
        batch: u32,
    ) -> wgpu::Buffer {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * repeats };
        let queries = self.report.timestamps.then(|| self.device.create_query_set(&descriptor));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for repeat in 0..repeats {
            let timestamp_writes = queries.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * repeat),
                end_of_pass_write_index: Some(2 * repeat + 1),
            });
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            pass.set_pipeline(pipeline);
            for (&[x, y, z], index) in (0..batch).flat_map(|_| resources.pieces.iter().zip(0..)) {
                pass.set_bind_group(0, &resources.bindings, &[index * ALIGNMENT as u32]);
                pass.dispatch_workgroups(x, y, z);
            }
        }
        let times = self.buffer(BufferUsages::QUERY_RESOLVE, 16 * u64::from(repeats));
        if let Some(queries) = &queries {
            encoder.resolve_query_set(queries, 0..2 * repeats, &times, 0);
        }
        self.queue.submit([encoder.finish()]);
        times
    }

    async fn collect(
        &self,
        shader: &Shader,
        resources: &Resources,
        times: &wgpu::Buffer,
        batch: u32,
    ) -> Result<Outcome, Error> {
        let Resources { placements, heap, report, .. } = resources;
        let ranges = [(heap, 0..heap.size()), (times, 0..times.size()), (report, 0..Status::BYTES)];
        let unpack = |bytes: &[u8]| {
            let (heap, rest) = bytes.split_at(heap.size() as usize);
            let (times, status) = rest.split_at(times.size() as usize);
            let status = Status::from_bytes(status);
            let allocation = |&Placement { base, size, offset }: &Placement| Allocation {
                base,
                bytes: heap[offset as usize..][..size as usize].to_vec(),
            };
            let memory = placements.iter().filter(|_| status.stop.is_none()).map(allocation).collect();
            (status, memory, self.durations(times, batch))
        };
        let (status, memory, nanoseconds) = self.read(&ranges, unpack).await?;
        let mut prints = Vec::new();
        if status.printed_bytes > 0 && status.printed_bytes <= PRINT_BYTES {
            let log = [(report, Status::BYTES..Status::BYTES + status.printed_bytes)];
            prints = self.read(&log, |log| shader.read_prints(log)).await?;
        }
        Ok(Outcome { stop: status.stop, left_open: status.left_open(), prints, memory, nanoseconds })
    }

    fn durations(&self, timestamps: &[u8], batch: u32) -> Vec<f64> {
        let period = f64::from(self.queue.get_timestamp_period()) / f64::from(batch);
        let pairs = timestamps.as_chunks().0.as_chunks().0.iter().filter(|_| self.report.timestamps);
        pairs
            .map(|&[start, end]| u64::from_le_bytes(end).saturating_sub(u64::from_le_bytes(start)) as f64 * period)
            .collect()
    }
}

/// Lays the allocations out in one buffer, and gives its size.
fn place(memory: &[Allocation]) -> (Vec<Placement>, u64) {
    let mut end = AllocationTable::SPARE_BYTES;
    let placement = |allocation: &Allocation| {
        let (offset, size) = (end.next_multiple_of(ALIGNMENT), allocation.bytes.len() as u32);
        // Even an allocation too small for an access has a first pair of words for it to go astray in.
        end = offset + u64::from(size).max(AllocationTable::SPARE_BYTES);
        Placement { base: allocation.base, size, offset }
    };
    (memory.iter().map(placement).collect(), end)
}
