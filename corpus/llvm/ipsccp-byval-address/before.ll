; RUN: opt -S -passes=ipsccp
; RELEASES: 11 13 14 15 16 19 22
; KIND: value
; CAUSE: A byval parameter of a function that only reads memory is taken for the caller's pointer, but it points to a copy with another address.
; FOUND: fuzz against the pass

@g2 = global [4 x i32] zeroinitializer

define internal i32 @f3(i32* byval(i32) %a0) #0 {
b0:
  %v0 = icmp ne i32* %a0, bitcast ([4 x i32]* @g2 to i32*)
  %v1 = zext i1 %v0 to i32
  ret i32 %v1
}

define i32 @entry() {
b0:
  %v0 = call i32 @f3(i32* byval(i32) bitcast ([4 x i32]* @g2 to i32*))
  ret i32 %v0
}

attributes #0 = { argmemonly readonly }
