# Writes the file INPUT to OUTPUT as a C++ raw string literal.
file(READ "${INPUT}" text)
file(WRITE "${OUTPUT}" "R\"se_embedded(${text})se_embedded\"\n")
