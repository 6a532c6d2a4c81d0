/// Follows a long job, and may ask it to stop. `()` does neither.
pub trait Progress: Sync {
    /// A stage of `total` units of work begins.
    fn begin(&self, _stage: &str, _total: u64) {}

    /// So many more units are done.
    fn advance(&self, _units: u64) {}

    /// A few words on how it is going, such as the best ratio so far.
    fn remark(&self, _text: &str) {}

    /// Whether the job should end as soon as it can.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}
