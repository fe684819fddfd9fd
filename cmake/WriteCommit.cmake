# A script, run at build time. It writes the commit of CHECKOUT to OUTPUT as a C++ string, and names in OUTPUT.d the
# file that git changes with each commit or checkout.
cmake_minimum_required(VERSION 3.22)
set(commit "$Format:%h$") # `git archive` fills this in
if(commit MATCHES "Format")
    set(commit unknown)
endif()
set(watched ${CMAKE_CURRENT_LIST_FILE})

if(EXISTS ${CHECKOUT}/.git) # and not that of a repository round it
    set(git git --no-optional-locks -C ${CHECKOUT})
    set(quietly OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    execute_process(COMMAND ${git} rev-parse --short HEAD OUTPUT_VARIABLE head RESULT_VARIABLE failed ${quietly})
    execute_process(COMMAND ${git} status --porcelain --untracked-files=no OUTPUT_VARIABLE changes ${quietly})
    execute_process(COMMAND ${git} rev-parse --absolute-git-dir OUTPUT_VARIABLE git_folder ${quietly})
    if(NOT failed)
        set(commit ${head})
        if(NOT changes STREQUAL "")
            string(APPEND commit ", with changes")
        endif()
        if(EXISTS ${git_folder}/logs/HEAD)
            set(watched ${git_folder}/logs/HEAD)
        endif()
    endif()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"@commit@\"\n" @ONLY)
string(REPLACE " " "\\ " output "${OUTPUT}")
string(REPLACE " " "\\ " watched "${watched}")
file(WRITE ${OUTPUT}.d "${output}: ${watched}\n")
