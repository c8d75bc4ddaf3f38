"""The papers that define the metrics."""

MUC = (
    "Vilain, Burger, Aberdeen, Connolly and Hirschman 1995. A model-theoretic coreference "
    "scoring scheme. MUC-6."
)
B_CUBED = "Bagga and Baldwin 1998. Algorithms for scoring coreference chains. LREC."
CEAF = "Luo 2005. On coreference resolution performance metrics. HLT-EMNLP."
CONLL = (
    "Pradhan, Luo, Recasens, Hovy, Ng and Strube 2014. Scoring coreference partitions of "
    "predicted mentions: a reference implementation. ACL."
)
BLANC = "Luo, Pradhan, Recasens and Hovy 2014. An extension of BLANC to system mentions. ACL."
LEA = (
    "Moosavi and Strube 2016. Which coreference evaluation metric do you trust? A proposal "
    "for a link-based entity aware metric. ACL."
)
CRAC = (
    "Žabokrtský and others 2022. Findings of the shared task on multilingual coreference "
    "resolution. CRAC."
)
UNIVERSAL_ANAPHORA = (
    "Yu, Novák, Aloraini, Moosavi, Paun, Pradhan and Poesio 2023. The Universal Anaphora Scorer "
    "2.0. IWCS."
)
SPLIT_ANTECEDENTS = (
    "Paun, Yu, Moosavi and Poesio 2023. Scoring coreference chains with split-antecedent "
    "anaphors. Dialogue & Discourse."
)
ACROSS_DOCUMENTS = (
    "Cattan, Eirew, Stanovsky, Joshi and Dagan 2021. Realistic evaluation principles for "
    "cross-document coreference resolution. *SEM."
)
