@out = local_unnamed_addr global [29 x i64] zeroinitializer

; Function Attrs: mustprogress nofree norecurse noreturn nosync nounwind willreturn memory(none)
define void @entry() local_unnamed_addr #0 {
b0:
  unreachable
}

attributes #0 = { mustprogress nofree norecurse noreturn nosync nounwind willreturn memory(none) }
