// The parts of MPI's C interface that GPU codes use most, for a machine that has no MPI. They are read and never
// linked. Any other name with MPI's prefix is unknown, not an error.
// clang-format off
#ifndef __GPULS_MPI_H
#define __GPULS_MPI_H
#include <stddef.h>
#include <stdint.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

// A handle is an integer in some implementations and a pointer in others, and code written for either has to pass.
template <int Kind> struct __gpuls_mpi_handle {
  __gpuls_mpi_handle() = default;
  constexpr __gpuls_mpi_handle(int number) : value(number) {}
  template <class T, class = char[__is_same(T, decltype(nullptr)) ? 1 : -1]> constexpr __gpuls_mpi_handle(T) : value(0) {}
  constexpr operator int() const { return value; }
  template <class T, class = char[__is_same(T, decltype(nullptr)) ? 1 : -1]> constexpr bool operator==(T) const { return !value; }
  template <class T, class = char[__is_same(T, decltype(nullptr)) ? 1 : -1]> constexpr bool operator!=(T) const { return value; }
  int value;
};
typedef __gpuls_mpi_handle<0> MPI_Comm;
typedef __gpuls_mpi_handle<1> MPI_Datatype;
typedef __gpuls_mpi_handle<2> MPI_Op;
typedef __gpuls_mpi_handle<3> MPI_Request;
typedef __gpuls_mpi_handle<4> MPI_Group;
typedef __gpuls_mpi_handle<5> MPI_Info;
typedef __gpuls_mpi_handle<6> MPI_Win;
typedef __gpuls_mpi_handle<7> MPI_File;
typedef __gpuls_mpi_handle<8> MPI_Errhandler;
typedef ptrdiff_t MPI_Aint;
typedef long long MPI_Offset;
typedef long long MPI_Count;
typedef int MPI_Fint;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR; } MPI_Status;

#define MPI_SUCCESS 0
#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_UNDEFINED (-3)
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_ERROR_STRING 256
#define MPI_IN_PLACE ((void*)1)
#define MPI_STATUS_IGNORE ((MPI_Status*)1)
#define MPI_STATUSES_IGNORE ((MPI_Status*)1)
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };
constexpr int MPI_COMM_TYPE_SHARED = 1, MPI_ORDER_C = 0, MPI_ORDER_FORTRAN = 1, MPI_MODE_CREATE = 1, MPI_MODE_RDONLY = 2,
    MPI_MODE_WRONLY = 4, MPI_MODE_RDWR = 8;

constexpr MPI_Comm MPI_COMM_NULL = 0, MPI_COMM_WORLD = 1, MPI_COMM_SELF = 2;
constexpr MPI_Request MPI_REQUEST_NULL = 0;
constexpr MPI_Group MPI_GROUP_NULL = 0;
constexpr MPI_Info MPI_INFO_NULL = 0;
constexpr MPI_Errhandler MPI_ERRORS_ARE_FATAL = 1, MPI_ERRORS_RETURN = 2;
constexpr MPI_Op MPI_OP_NULL = 0, MPI_SUM = 1, MPI_PROD = 2, MPI_MAX = 3, MPI_MIN = 4, MPI_MAXLOC = 5, MPI_MINLOC = 6,
    MPI_LAND = 7, MPI_LOR = 8, MPI_LXOR = 9, MPI_BAND = 10, MPI_BOR = 11, MPI_BXOR = 12, MPI_REPLACE = 13;
constexpr MPI_Datatype MPI_DATATYPE_NULL = 0, MPI_BYTE = 1, MPI_PACKED = 2, MPI_CHAR = 3, MPI_SIGNED_CHAR = 4,
    MPI_UNSIGNED_CHAR = 5, MPI_SHORT = 6, MPI_UNSIGNED_SHORT = 7, MPI_INT = 8, MPI_UNSIGNED = 9, MPI_LONG = 10,
    MPI_UNSIGNED_LONG = 11, MPI_LONG_LONG = 12, MPI_LONG_LONG_INT = 12, MPI_UNSIGNED_LONG_LONG = 13, MPI_FLOAT = 14,
    MPI_DOUBLE = 15, MPI_LONG_DOUBLE = 16, MPI_C_BOOL = 17, MPI_CXX_BOOL = 18, MPI_INT8_T = 19, MPI_INT16_T = 20,
    MPI_INT32_T = 21, MPI_INT64_T = 22, MPI_UINT8_T = 23, MPI_UINT16_T = 24, MPI_UINT32_T = 25, MPI_UINT64_T = 26,
    MPI_C_FLOAT_COMPLEX = 27, MPI_C_DOUBLE_COMPLEX = 28, MPI_FLOAT_INT = 29, MPI_DOUBLE_INT = 30, MPI_2INT = 31;

extern "C" {
int MPI_Init(int* argc, char*** argv);
int MPI_Init_thread(int* argc, char*** argv, int required, int* provided);
int MPI_Initialized(int* flag);
int MPI_Finalize(void);
int MPI_Finalized(int* flag);
int MPI_Abort(MPI_Comm comm, int errorcode);
int MPI_Get_processor_name(char* name, int* resultlen);
int MPI_Error_string(int errorcode, char* string, int* resultlen);
double MPI_Wtime(void);
double MPI_Wtick(void);

int MPI_Comm_rank(MPI_Comm comm, int* rank);
int MPI_Comm_size(MPI_Comm comm, int* size);
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm);
int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* newcomm);
int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm);
int MPI_Comm_free(MPI_Comm* comm);
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler);
MPI_Comm MPI_Comm_f2c(MPI_Fint comm);
MPI_Fint MPI_Comm_c2f(MPI_Comm comm);
int MPI_Dims_create(int nnodes, int ndims, int dims[]);
int MPI_Cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder, MPI_Comm* comm_cart);
int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int coords[]);
int MPI_Cart_rank(MPI_Comm comm, const int coords[], int* rank);
int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int* rank_source, int* rank_dest);

int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
int MPI_Ssend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Request* request);
int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status* status);
int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request* request);
int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status* status);
int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status);
int MPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count);
int MPI_Wait(MPI_Request* request, MPI_Status* status);
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]);
int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status);
int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status);
int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]);

int MPI_Barrier(MPI_Comm comm);
int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm);
int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm);
int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                   MPI_Request* request);
int MPI_Scan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm);
int MPI_Gather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
               MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Gatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Scatter(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Scatterv(const void* sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm);
int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                  MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Allgatherv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                   const int displs[], MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm);
int MPI_Alltoallv(const void* sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void* recvbuf,
                  const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm);

int MPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype* newtype);
int MPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype* newtype);
int MPI_Type_create_subarray(int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
                             MPI_Datatype oldtype, MPI_Datatype* newtype);
int MPI_Type_size(MPI_Datatype datatype, int* size);
int MPI_Type_commit(MPI_Datatype* datatype);
int MPI_Type_free(MPI_Datatype* datatype);
}
#endif
