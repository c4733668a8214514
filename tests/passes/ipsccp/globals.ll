; RUN: -passes=ipsccp
; CATCHES: ipsccp-visible-global-tracked, ipsccp-volatile-access-tracked
@mode = internal global i32 4
@state = internal global i32 0
@visible = global i32 4
@port = internal global i32 4

define void @reset() {
  store i32 4, ptr @mode
  store i32 1, ptr @state
  store volatile i32 4, ptr @port
  ret void
}

define i32 @entry() {
  %mode = load i32, ptr @mode
  %state = load i32, ptr @state
  %known = icmp ult i32 %state, 2
  %a = select i1 %known, i32 %mode, i32 0
  %visible = load i32, ptr @visible
  %r = add i32 %a, %visible
  ret i32 %r
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 4
; refused: ipsccp: contents of @port not tracked: it has a use that is no plain load or store of its type
; applied: ipsccp: removed @mode and its stores: it only ever holds one value
; @state = internal global i32 0
; @visible = global i32 4
; @port = internal global i32 4
;
; define void @reset() {
;   store i32 1, ptr @state, align 4
;   store volatile i32 4, ptr @port, align 4
;   ret void
; }
;
; define i32 @entry() {
;   %visible = load i32, ptr @visible, align 4
;   %r = add i32 4, %visible
;   ret i32 %r
; }
