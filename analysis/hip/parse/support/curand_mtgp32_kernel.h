// Clang's CUDA wrapper includes this header of cuRAND, which conda's packages and the HPC SDK keep apart from the rest.
// Where the real one is missing, nothing needs what it declares.
