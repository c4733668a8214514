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

; EXPECT:
; applied: ipsccp: @entry: other values replaced by constants: 1, instructions removed: 2
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; declare void @llvm.assume(i1) #0
;
; declare void @see(i1)
;
; define i1 @entry(i32 %x) {
;   %before = icmp ult i32 %x, 200
;   call void @see(i1 %before)
;   %small = icmp ult i32 %x, 100
;   call void @llvm.assume(i1 %small)
;   ret i1 true
; }
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(inaccessiblemem: write) }
