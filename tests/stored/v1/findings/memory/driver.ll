@driver.bytes2 = private constant [18 x i8] c"@g0+0 holds %llu\0A\00"
@g0 = external global i8

declare ptr @__errno_location()

define internal void @driver.observe() {
  %v1 = load i8, ptr @g0, align 1
  %v2 = bitcast i8 %v1 to i8
  %v3 = zext i8 %v2 to i64
  %v4 = call ptr @__errno_location()
  %v5 = load i32, ptr %v4, align 4
  %v6 = call i32 (ptr, ...) @printf(ptr @driver.bytes2, i64 %v3)
  store i32 %v5, ptr %v4, align 4
  ret void
}

declare void @f0()

define i32 @main() {
  %v7 = call ptr @__errno_location()
  store i32 0, ptr %v7, align 4
  call void @f0()
  call void @driver.observe()
  ret i32 0
}

declare i32 @printf(ptr, ...)
