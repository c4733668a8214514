; RUN: opt -S -passes=ipsccp
; RELEASES: 11 13 14 15 16 19 22
; KIND: new-ub
; CAUSE: A pointer parameter is replaced by a global that it compares equal to, but the function keeps memory(argmem: read), so the access, no longer based on an argument, is undefined behaviour.
; FOUND: fuzz against the pass

@g0 = global [32 x i8] zeroinitializer

define void @f3(i32* %a0) #0 {
b0:
  %v0 = icmp ne i32* %a0, bitcast ([32 x i8]* @g0 to i32*)
  br i1 %v0, label %b1, label %b2

b1:
  ret void

b2:
  %v1 = load i32, i32* %a0, align 4
  ret void
}

attributes #0 = { argmemonly readonly }
