; RUN: -passes=ipsccp
; An assumption holds after the call, not before it.
declare void @llvm.assume(i1)
declare void @see(i1)

define i1 @entry(i32 %x) {
  %before = icmp ult i32 %x, 200
  call void @see(i1 %before)
  %small = icmp ult i32 %x, 100
  call void @llvm.assume(i1 %small)
  %after = icmp ult i32 %x, 200
  call void @llvm.assume(i1 %after)
  ret i1 %after
}
