; RUN: opt -S -passes=ipsccp
; RELEASES: 19 22
; KIND: crash
; CAUSE: The x86 cost model aborts on smul.with.overflow of scalable vectors.
; FOUND: fuzz against default<O2>

target triple = "x86_64-unknown-linux-gnu"

define void @entry(<vscale x 4 x i32> %a) {
  %r = call { <vscale x 4 x i32>, <vscale x 4 x i1> } @llvm.smul.with.overflow.nxv4i32(<vscale x 4 x i32> %a, <vscale x 4 x i32> %a)
  ret void
}

declare { <vscale x 4 x i32>, <vscale x 4 x i1> } @llvm.smul.with.overflow.nxv4i32(<vscale x 4 x i32>, <vscale x 4 x i32>)
