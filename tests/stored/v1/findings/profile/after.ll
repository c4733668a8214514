define void @f0() !prof !0 {
b0:
  ret void
}

!0 = !{!"function_entry_count", i64 940000}
