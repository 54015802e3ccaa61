!> Kinds, types and procedures for working with C. The kinds are those of 64-bit Linux.
module iso_c_binding
  implicit none
  !dir$ gpuls_partial c_long_double*, c_float128*, c_f_strpointer, f_c_string, c_uint*, c_*128_t

  !> The kind of the C integer type of this name.
  integer, parameter :: c_signed_char = 1, c_short = 2, c_int = 4, c_long = 8, c_long_long = 8, c_size_t = 8, &
      c_intptr_t = 8, c_ptrdiff_t = 8, c_intmax_t = 8, c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8, &
      c_int_least8_t = 1, c_int_least16_t = 2, c_int_least32_t = 4, c_int_least64_t = 8, c_int_fast8_t = 1, &
      c_int_fast16_t = 8, c_int_fast32_t = 8, c_int_fast64_t = 8

  !> The kind of the C floating type of this name.
  integer, parameter :: c_float = 4, c_double = 8, c_float_complex = 4, c_double_complex = 8

  !> The kind of C's `_Bool`.
  integer, parameter :: c_bool = 1

  !> The kind of C's `char`.
  integer, parameter :: c_char = 1

  !> The C escape character of this name.
  character(1), parameter :: c_null_char = achar(0), c_alert = achar(7), c_backspace = achar(8), &
      c_horizontal_tab = achar(9), c_new_line = achar(10), c_vertical_tab = achar(11), c_form_feed = achar(12), &
      c_carriage_return = achar(13)

  !> A C pointer to data.
  type :: c_ptr
    integer(c_intptr_t), private :: address
  end type

  !> A C pointer to a function.
  type :: c_funptr
    integer(c_intptr_t), private :: address
  end type

  !> A C pointer to device memory. It is an extension of CUDA Fortran.
  type :: c_devptr
    type(c_ptr) :: cptr
  end type

  !> The C pointer to no data.
  type(c_ptr), parameter :: c_null_ptr = c_ptr(0)

  !> The C pointer to no function.
  type(c_funptr), parameter :: c_null_funptr = c_funptr(0)

  !> The C pointer to no device data.
  type(c_devptr), parameter :: c_null_devptr = c_devptr(c_null_ptr)

  interface
    !> The C address of a variable.
    pure function c_loc(x)
      import
      type(*), intent(in) :: x(..)
      type(c_ptr) :: c_loc
      !dir$ ignore_tkr x
    end function

    !> The C address of a device variable.
    pure function c_devloc(x)
      import
      type(*), intent(in) :: x(..)
      type(c_devptr) :: c_devloc
      !dir$ ignore_tkr x
    end function

    !> The size of a variable in bytes.
    pure function c_sizeof(x)
      import
      type(*), intent(in) :: x(..)
      integer(c_size_t) :: c_sizeof
      !dir$ ignore_tkr x
    end function

    !> Whether a C pointer is not null and, if a second is given, equal to that.
    pure logical function c_associated(c_ptr_1, c_ptr_2)
      import
      type(c_ptr), intent(in) :: c_ptr_1
      type(c_ptr), intent(in), optional :: c_ptr_2
      !dir$ ignore_tkr c_ptr_1, c_ptr_2
    end function
  end interface

  interface
    !> The C address of a procedure.
    function c_funloc(x)
      import
      external :: x
      type(c_funptr) :: c_funloc
    end function

    !> Points `fptr` at the data of a `c_ptr` or `c_devptr`. An array needs its `shape`.
    subroutine c_f_pointer(cptr, fptr, shape, lower)
      import
      type(c_ptr), intent(in) :: cptr
      type(*) :: fptr(..)
      integer, intent(in), optional :: shape(:), lower(:)
      !dir$ ignore_tkr cptr, fptr, shape, lower
    end subroutine

    !> Points `fptr` at the function of a C pointer.
    subroutine c_f_procpointer(cptr, fptr)
      import
      type(c_funptr), intent(in) :: cptr
      procedure(), pointer :: fptr
    end subroutine
  end interface

#define COMPARISON(NAME, TYPE) \
  elemental logical function NAME(a, b); \
    import; \
    type(TYPE), intent(in) :: a, b; \
  end function

  interface operator(==)
    COMPARISON(c_ptr_eq, c_ptr)
    COMPARISON(c_funptr_eq, c_funptr)
    COMPARISON(c_devptr_eq, c_devptr)
  end interface
  private :: c_ptr_eq, c_funptr_eq, c_devptr_eq

  interface operator(/=)
    COMPARISON(c_ptr_ne, c_ptr)
    COMPARISON(c_funptr_ne, c_funptr)
    COMPARISON(c_devptr_ne, c_devptr)
  end interface
  private :: c_ptr_ne, c_funptr_ne, c_devptr_ne
end module
