// Read before each HIP file for an NVIDIA target.
#pragma clang system_header

#if CUDA_VERSION >= 12000
// HIP's headers up to 6.0 still name the texture references that CUDA has dropped.
template <class T, int Dimensions, enum cudaTextureReadMode Mode> struct texture;
#endif
