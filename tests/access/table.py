"""Who may use each route, written by hand. A new route fails the tests until it stands here.

public         anyone
account        anyone who is signed in
member         the project's leads and annotators (the round is in discussion)
lead           the project's leads
annotator      the project's annotators
reader         a named guideline's editors, those who work under it, and the leads
editor         a named guideline's editors, and the leads
own            the annotator whose assignment it is
own+lead       the annotator whose submission or flag it is, and the leads
author         the lead who wrote the reply or comment
uploader       the lead who uploaded the file
administrator  the installation's administrator
"""

TABLE = """
health                    GET public
manual                    GET public
manual-page               GET public
manual-picture            GET public
sign-in                   GET public         POST public
provider                  GET public
provider-return           GET public
connect-account           GET public         POST public
first-account             GET public
forgotten-password        GET public         POST public
reset-password            GET public         POST public
join                      GET public         POST public
join-class                GET public         POST public
sign-out                  GET public         POST account
home                      GET account
account                   GET account        POST account
all-accounts              GET administrator  POST administrator
delete-account            GET account        POST account
api-delete-account        POST account
new-project               GET account        POST account
add-demo                  POST account
api-schema                GET public
api-docs                  GET public
api-projects              GET account        POST account

project                   GET member
project-settings          GET lead           POST lead
delete-project            GET lead           POST lead
log                       GET lead
people                    GET lead           POST lead
change-member             POST lead
withdraw-invitation       POST lead
reset-member              POST lead
annotator                 GET lead           POST lead
show-class-link           POST lead
class-link                GET lead           POST lead
api-project               GET member         PATCH lead         DELETE lead
api-log                   GET lead
api-members               GET lead
api-rename-member         POST lead
api-merge-member          POST lead
api-member                PATCH lead         DELETE lead
api-invitations           GET lead           POST lead
api-invitation            DELETE lead
api-reset-link            POST lead
crowd                     GET lead           POST lead
api-crowd                 GET lead           PUT lead           DELETE lead
api-crowd-workers         GET lead
api-class-links           GET lead           POST lead
api-class-link            GET lead           PATCH lead         DELETE lead

guideline                 GET member
version                   GET member         POST member
guideline-changes         GET member
draft                     GET lead           POST lead
draft-preview             POST lead
api-versions              GET member
api-version               GET member
api-rating                PUT member
api-draft                 GET lead           PUT lead
api-publish               POST lead
api-examples              POST lead
load-guideline            GET lead           POST lead
api-load-guideline        POST lead
api-draft-file            GET lead
api-version-file          GET member

new-guideline             GET lead           POST lead
named-guideline           GET reader
named-version             GET reader         POST reader
named-draft               GET editor         POST editor
named-draft-preview       POST editor
guideline-settings        GET lead           POST lead
adopt-version             POST lead
api-guidelines            GET member         POST lead
api-guideline             GET reader         PATCH lead         DELETE lead
api-named-versions        GET reader
api-named-version         GET reader
api-named-rating          PUT reader
api-named-draft           GET editor         PUT editor
api-named-publish         POST editor
api-named-examples        POST editor
named-load-guideline      GET editor         POST editor
api-named-load-guideline  POST editor
api-named-draft-file      GET editor
api-named-version-file    GET reader
api-adopt                 POST lead

documents                 GET lead
document                  GET lead
search                    GET lead
consistency               GET lead           POST lead
download-consistency      GET lead
api-consistency           GET lead           POST lead
download-hits             GET lead
api-hits                  GET lead
api-hit-count             GET lead
search-to-round           POST lead
bulk-change               GET lead           POST lead
bulk-changes              GET lead
undo-bulk-change          POST lead
api-bulk-changes          GET lead           POST lead
api-bulk-preview          POST lead
api-bulk-undo             POST lead
api-hits-list             POST lead
api-hits-file             GET lead
delete-document           GET lead           POST lead
samples                   GET lead           POST lead
sample                    GET lead           POST lead
sample-file               GET lead
delete-sample             POST lead
planner                   GET lead
add-to-round              GET lead           POST lead
api-samples               GET lead           POST lead
api-sample-preview        POST lead
api-sample                GET lead           PATCH lead         DELETE lead
api-sample-documents      GET lead
api-document-lists        GET lead
api-planner               GET lead
api-add-to-round          POST lead
new-round                 GET lead           POST lead
rerun-round               GET lead           POST lead
round                     GET member
manage-round              GET lead           POST lead
delete-round              GET lead           POST lead
open-discussion           POST lead
comparison                GET member
api-documents             GET lead
api-document              GET lead           DELETE lead
api-rounds                GET member         POST lead
api-round                 GET member         PATCH lead         DELETE lead
api-open-discussion       POST lead
progress-csv              GET member
api-progress              GET member
api-progress-file         GET member
api-add-annotator         POST lead
api-hand-over             POST lead
draw                      POST member
api-draw                  POST member
api-queue                 GET lead           PATCH lead
api-former-order          POST lead
api-doubt-order           POST lead
new-learner               GET lead           POST lead
train-again               POST lead
cancel-learning           POST lead
doubted                   GET lead           POST lead
contradictions            GET lead
confirm-gold              POST lead
api-new-learner           POST lead
api-train-again           POST lead
api-most-doubted          POST lead
api-contradictions        GET lead
api-confirm-gold          POST lead
api-assignments           GET member
api-submissions           GET member

training                  GET member         POST lead
new-exercise              GET lead           POST lead
begin-exercise            POST annotator
download-scores           GET lead
answer-key                GET lead           POST lead
api-exercises             GET member         POST lead
api-exercise              PATCH lead
api-begin                 POST annotator
api-screening             GET lead           PATCH lead
api-keys                  GET member
api-key                   PATCH lead         DELETE lead
api-key-scores            GET member
api-key-scores-file       GET lead
api-admissions            POST lead

new-groups                GET lead           POST lead
new-trial                 GET lead           POST lead
round-set                 GET member         POST lead
manage-set                GET lead           POST lead
delete-set                GET lead           POST lead
open-set-discussion       POST lead
next-text                 GET lead           POST lead
api-sets                  GET member
api-new-groups            POST lead
api-new-trial             POST lead
api-trial-plan            POST lead
api-set                   GET member         PATCH lead         DELETE lead
api-seat                  POST lead
api-open-set-discussion   POST lead
api-next-text             POST lead

next-assignment           GET member
editor                    GET own
assignment-history        GET own+lead
flags                     GET member
answer-flag               POST own+lead
change-reply              POST author
api-reply                 PATCH author       DELETE author
api-assignment            GET own
api-assignment-upcoming   GET own
api-assignment-changes    POST own
api-flags                 GET member
api-answer-flag           POST own+lead

report                    GET lead           POST lead
cancel-report             POST lead
report-all-rounds         POST lead
suggestions               GET lead           POST lead
api-suggestions           GET lead           PUT lead           DELETE lead
api-drift                 GET lead
report-chart              GET lead
report-table              GET lead
report-csv                GET lead
report-latex              GET lead
history-chart             GET lead
figures-stamp             GET lead
history-csv               GET lead
project-report-file       GET lead
api-report                GET lead           POST lead          DELETE lead
api-reliability           GET lead
api-reliability-file      GET lead
api-report-documents      GET lead
api-report-headline       GET lead
api-comparisons           GET lead
api-report-file           GET lead

history                   GET lead
compare                   GET lead           POST lead
guideline-table           GET lead           POST lead
guideline-table-csv       GET lead
api-compare               GET lead           POST lead
api-guideline-table       GET lead
api-set-figures           GET lead
api-own-result            GET member

cases                     GET member
answer-case               POST member
change-comment            POST author
api-comment               PATCH author       DELETE author
thread                    GET member
make-example              POST lead
flag-example              POST lead
settle-gap                POST lead
settle-flag               POST lead
gold                      GET lead           POST lead
cancel-evaluation         POST lead
scores-csv                GET lead
next-open                 GET lead
adjudicate                GET lead
import-predictions        GET lead           POST lead
api-cases                 GET member
api-discuss               POST member
api-threads               GET member
api-document-gold         GET lead
api-decisions             POST lead
api-decision              DELETE lead
api-make-example          POST lead
api-evaluation            GET lead           POST lead

models                    GET lead
run                       GET lead
prediction                GET lead
delete-run                POST lead
run-file                  GET lead
api-runs                  GET lead
api-run                   GET lead           DELETE lead
api-predictions           GET lead
api-run-file              GET lead
api-post-predictions      POST lead
endpoints                 GET administrator  POST administrator
endpoint                  GET administrator  POST administrator
new-run                   GET lead           POST lead
cancel-sending            POST lead
resume-run                POST lead
retry-run                 POST lead
api-endpoints             GET administrator  POST administrator
api-endpoint              GET administrator  PATCH administrator  DELETE administrator
api-offered-endpoints     GET lead
api-language-runs         POST lead
api-language-run-plan     POST lead
api-language-run          GET lead
api-cancel-sending        POST lead
api-resume-run            POST lead
api-retry-run             POST lead

round-models              GET lead           POST lead
cancel-judgement          POST lead
judged-run                GET lead           POST lead
run-disagreements         GET lead           POST lead
api-judgement             GET lead           POST lead
api-run-disagreements     GET lead
api-run-confusions        GET lead

try-draft                 GET lead           POST lead
named-try-draft           GET lead           POST lead
draft-try                 GET lead           POST lead
cancel-try                POST lead
new-proposal              GET lead           POST lead
proposal                  GET lead           POST lead
drop-proposal             POST lead
api-tries                 GET lead           POST lead
api-try-plan              POST lead
api-try                   GET lead
api-cancel-try            POST lead
api-proposals             GET lead
api-new-proposal          POST lead
api-proposal-plan         POST lead
api-proposal              GET lead
api-add-proposal          POST lead
api-drop-proposal         POST lead

import                    GET lead           POST lead
import-new                GET account        POST account
import-preview            GET uploader       POST uploader
cancel-import             POST uploader
export                    GET lead
export-counts             GET lead
archive                   GET lead
restore                   GET account        POST account
restoration               GET uploader       POST uploader
cancel-restoration        POST uploader
api-imports               GET lead           POST lead
api-import                GET uploader
api-cancel-import         POST uploader
api-export                GET lead
api-export-counts         GET lead
api-export-card           GET lead
api-archive               GET lead
api-restorations          POST account
api-restoration           GET uploader

prevalence                GET lead           POST lead
study                     GET lead
study-chart               GET lead
cancel-study              POST lead
delete-study              POST lead
new-estimate              GET lead           POST lead
estimate                  GET lead           POST lead
estimate-chart            GET lead
estimate-file             GET lead
cancel-estimate           POST lead
delete-estimate           POST lead
api-studies               GET lead           POST lead
api-study                 GET lead           DELETE lead
api-cancel-study          POST lead
api-estimates             GET lead           POST lead
api-estimate              GET lead           DELETE lead
api-cancel-estimate       POST lead
api-estimate-file         GET lead
study-file                GET lead
api-study-file            GET lead
new-series                GET lead           POST lead
series                    GET lead           POST lead
series-chart              GET lead
series-file               GET lead
series-guesses            GET lead
series-paper              GET lead
paper-chart               GET lead
paper-file                GET lead
api-series-paper          GET lead
cancel-series             POST lead
delete-series             POST lead
api-all-series            GET lead           POST lead
api-series                GET lead           DELETE lead
api-extend-series         POST lead
api-cancel-series         POST lead
api-series-sample         POST lead
api-series-file           GET lead
api-series-guesses        GET lead
"""

ACCESS = {
    name: dict(zip(words[::2], words[1::2], strict=True))
    for name, *words in map(str.split, filter(None, TABLE.splitlines()))
}
